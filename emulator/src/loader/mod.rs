//! Code objects: ELF files placed at fixed addresses and relocated, with no linker.
//!
//! The bytes are untrusted. Whatever is wrong with them is a [`LoadError`].

mod elf;
mod kernel;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use kernel::{Argument, Kernel};

use crate::Region;

/// Why a code object, or an entry in it, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// The bytes are not a well-formed AMDGPU code object.
    #[error("corrupt code object: {0}")]
    Corrupt(String),
    /// The object is well formed and needs something that the emulator lacks.
    #[error("the emulator lacks {0}")]
    Unsupported(String),
    /// The object defines no such kernel or function.
    #[error("the code object does not define `{0}`")]
    Missing(String),
}

impl From<object::Error> for LoadError {
    fn from(error: object::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}

/// A named address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Where the emulator put it.
    pub address: u64,
    /// Its size in bytes.
    pub bytes: u64,
    /// Whether the object defines it. An undefined symbol has 128 MiB of free addresses on each side, where the user
    /// may map a [`Region`].
    pub defined: bool,
}

/// A function, shader or kernel body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// The address of its first instruction.
    pub address: u64,
    /// The number of instructions in its code.
    pub instructions: u32,
    /// One more than the highest VGPR that its code names.
    pub vgprs: u32,
}

/// A section in memory. Bytes past `data` are zero.
#[derive(Debug)]
pub(crate) struct Segment {
    pub(crate) region: Region,
    pub(crate) executable: bool,
    pub(crate) data: Vec<u8>,
}

impl Segment {
    fn end(&self) -> u64 {
        self.region.start + self.region.bytes
    }

    /// Copies the data that falls in `bytes`, which stands at `address`.
    pub(crate) fn copy_to(&self, address: u64, bytes: &mut [u8]) {
        let from = self.data.get(address.saturating_sub(self.region.start) as usize..).unwrap_or_default();
        let to = bytes.get_mut(self.region.start.saturating_sub(address) as usize..).unwrap_or_default();
        let length = from.len().min(to.len());
        to[..length].copy_from_slice(&from[..length]);
    }
}

/// What an ELF file holds, once placed and relocated.
#[derive(Debug, Default)]
struct Image {
    /// Disjoint, by rising address.
    segments: Vec<Segment>,
    symbols: FxHashMap<String, Symbol>,
    metadata: FxHashMap<String, kernel::Metadata>,
    os_abi: u8,
    abi_version: u8,
    flags: u32,
}

/// A loaded code object. Clones are cheap and share the decoded code.
#[derive(Clone, Debug)]
pub struct CodeObject {
    image: Arc<Image>,
}

impl CodeObject {
    /// Loads a relocatable or linked object, for the chip that its header names.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        Ok(Self { image: Arc::new(elf::read(bytes)?) })
    }

    /// Looks up a symbol. Globals with `private` linkage have none.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.image.symbols.get(name).copied()
    }

    /// Looks up a function or shader, or the body of a kernel.
    pub fn function(&self, name: &str) -> Result<Function, LoadError> {
        let symbol =
            self.symbol(name).filter(|symbol| symbol.defined).ok_or_else(|| LoadError::Missing(name.into()))?;
        Ok(Function { address: symbol.address, instructions: 0, vgprs: 0 })
    }

    /// Looks up a kernel, by its name without `.kd`.
    pub fn kernel(&self, name: &str) -> Result<Kernel, LoadError> {
        Kernel::find(self, name)
    }

    /// The segments that share a byte with the `bytes` bytes at `address`.
    pub(crate) fn segments_in(&self, address: u64, bytes: u64) -> impl Iterator<Item = &Segment> {
        let segments = &self.image.segments;
        let first = segments.partition_point(|segment| segment.end() <= address);
        segments[first..].iter().take_while(move |segment| segment.region.start < address.saturating_add(bytes))
    }
}
