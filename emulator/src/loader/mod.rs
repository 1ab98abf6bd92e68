//! Code objects: ELF files placed at fixed addresses and relocated, with no linker.
//!
//! The bytes are untrusted. Whatever is wrong with them is a [`LoadError`].

mod descriptor;
mod elf;
mod kernel;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavediff_isa::{Chip, Processor, Target, WaveSize};

pub(crate) use descriptor::Descriptor;
pub use kernel::{Argument, Kernel};

use crate::Region;
use crate::program::Program;
use crate::segment::{Segment, Symbol};

/// Why a code object, or an entry in it, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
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

/// A function, shader or kernel body.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// The address of its first instruction.
    pub address: u64,
    /// The size of its code.
    pub bytes: u64,
    /// The number of instructions in its code.
    pub instructions: u32,
    /// One more than the highest VGPR that its code names.
    pub vgprs: u32,
    /// Names an instruction in its code that the chip is reported to get wrong, though no rule says when.
    pub doubt: Option<String>,
}

/// What an ELF file holds, once placed and relocated.
#[derive(Debug, Default)]
struct Image {
    /// Disjoint, by rising address.
    segments: Vec<Segment>,
    symbols: FxHashMap<String, Symbol>,
    functions: Vec<(Symbol, String)>,
    metadata: FxHashMap<String, kernel::Metadata>,
    os_abi: u8,
    abi_version: u8,
    flags: u32,
}

impl Image {
    fn target(&self) -> Option<Target> {
        target_in_header(self.os_abi, self.abi_version, self.flags)
    }

    fn descriptor_at(&self, address: u64) -> Option<Descriptor> {
        let segment = self.segments.get(self.segments.partition_point(|segment| segment.end() <= address))?;
        (segment.region.start <= address && segment.end() - address >= 64).then(|| {
            let mut bytes = [[0; 4]; 16];
            segment.copy_to(address, bytes.as_flattened_mut());
            Descriptor::new(bytes.map(u32::from_le_bytes))
        })
    }

    fn first_descriptor(&self) -> Option<Descriptor> {
        let descriptors = self.symbols.iter().filter(|(name, symbol)| symbol.defined && name.ends_with(".kd"));
        self.descriptor_at(descriptors.map(|(_, symbol)| symbol.address).min()?)
    }
}

fn target_in_header(os_abi: u8, abi_version: u8, flags: u32) -> Option<Target> {
    const VERSION_4: u8 = 2;
    match os_abi == kernel::OS_HSA && abi_version >= VERSION_4 {
        true => Target::from_elf_flags(flags),
        false => Target::from_old_elf_flags(flags),
    }
}

/// A loaded code object. Clones are cheap and share the decoded code.
#[derive(Clone)]
pub struct CodeObject {
    image: Arc<Image>,
    pub(crate) program: Arc<Program>,
    /// What runs in place of the code.
    pub(crate) guest: Option<Arc<dyn crate::hosted::Guest>>,
}

impl std::fmt::Debug for CodeObject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CodeObject").field("target", &self.target()).finish_non_exhaustive()
    }
}

impl CodeObject {
    /// Loads a relocatable or linked object, for the chip that its header names.
    pub fn load(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::load_with(bytes, None, None)
    }

    /// The target that an object's header names, if it is an ELF file for a known processor.
    pub fn target_of(bytes: &[u8]) -> Option<Target> {
        elf::target(bytes)
    }

    /// Loads an object for `chip`, whatever its header says. llc compiles a function for its `target-cpu` attribute,
    /// and writes `-mcpu` in the header.
    pub fn load_for(bytes: &[u8], chip: Chip) -> Result<Self, LoadError> {
        Self::load_with(bytes, Some(chip), None)
    }

    /// Loads an object for a chip, or else for the one that its header names.
    ///
    /// All its code is decoded in one wave size: the one given, else that of its first kernel, else the chip's default.
    /// Only a kernel's descriptor states a size, so a function or shader that was built for the other one needs it here.
    pub fn load_with(bytes: &[u8], chip: Option<Chip>, wave_size: Option<WaveSize>) -> Result<Self, LoadError> {
        let image = elf::read(bytes)?;
        let target = match (image.target(), chip) {
            (Some(target), _) if chip.is_none_or(|chip| chip == target.chip) => target,
            // The header of another chip says nothing about SRAM ECC, and compilers rely only on its being off.
            (_, Some(chip)) => Target::from(chip).with_features("-sramecc"),
            _ => {
                let (machine, oldest, newest) = (image.flags & 0xff, Chip::ALL[0], Chip::ALL[Chip::ALL.len() - 1]);
                let known = format!("it has GCN, CDNA and RDNA chips from {oldest} to {newest}");
                let name = Processor::unsupported_name(machine);
                let name = name.map_or_else(|| format!("with ELF machine number {machine:#x}"), str::to_owned);
                return Err(LoadError::Unsupported(format!("the chip {name}: {known}")));
            }
        };
        let wave_size = wave_size.or_else(|| Some(image.first_descriptor()?.wave_size(target.chip)));
        let target = target.with_wave_size(wave_size.unwrap_or(target.wave_size));
        let lacking = |error| LoadError::Unsupported(format!("this wave size: {error}"));
        Ok(Self::new(image, target.map_err(lacking)?))
    }

    /// An object that holds nothing but the machine code of one function, for a [`Target`] or a [`Chip`].
    pub fn from_code(name: &str, code: &[u8], target: impl Into<Target>) -> Self {
        let region = Region { start: crate::address::IMAGE, bytes: code.len() as u64, writable: false };
        let symbol = Symbol { address: region.start, bytes: region.bytes, defined: true };
        let image = Image {
            segments: vec![Segment { region, executable: true, data: code.to_vec() }],
            symbols: [(name.to_owned(), symbol)].into_iter().collect(),
            functions: vec![(symbol, name.to_owned())],
            ..Image::default()
        };
        Self::new(image, target.into())
    }

    fn new(mut image: Image, target: Target) -> Self {
        let program = Program::new(target, &image.segments, std::mem::take(&mut image.functions));
        Self { image: Arc::new(image), program: Arc::new(program), guest: None }
    }

    /// The chip that runs the code.
    pub fn chip(&self) -> Chip {
        self.program.target.chip
    }

    /// What the code is for.
    pub fn target(&self) -> Target {
        self.program.target
    }

    /// Whether hidden arguments have the layout of code object version 5 and later.
    pub(crate) fn has_fixed_hidden_arguments(&self) -> bool {
        self.image.os_abi != kernel::OS_HSA || self.image.abi_version >= 3
    }

    /// The symbol at `address` that the object uses and does not define.
    pub(crate) fn undefined_symbol_at(&self, address: u64) -> Option<&str> {
        let mut symbols = self.image.symbols.iter();
        symbols.find(|(_, symbol)| !symbol.defined && symbol.address == address).map(|(name, _)| name.as_str())
    }

    /// Looks up a symbol. Globals with `private` linkage have none.
    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.image.symbols.get(name).copied()
    }

    /// Looks up a function or shader, or the body of a kernel.
    pub fn function(&self, name: &str) -> Result<Function, LoadError> {
        let symbol =
            self.symbol(name).filter(|symbol| symbol.defined).ok_or_else(|| LoadError::Missing(name.into()))?;
        let routine = self.program.find(symbol.address).filter(|_| symbol.bytes != 0);
        let instructions = routine.map_or(&[][..], |position| self.program.routine(position).instructions());
        let vgprs = instructions.iter().map(|step| step.registers.vgprs).max().unwrap_or(0).into();
        let doubt =
            routine.and_then(|position| crate::rules::doubt(self.program.routine(position), self.target().chip));
        let instructions = instructions.len() as u32;
        Ok(Function { address: symbol.address, bytes: symbol.bytes, instructions, vgprs, doubt })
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
