//! Memory.

use wavediff_ir::GlobalId;

use crate::Expected;

/// The size and alignment of the pieces in which memory is filled.
pub const PAGE_BYTES: usize = 256;

/// The flat address of LDS byte 0. The aperture is 4 GiB long.
pub const LDS_APERTURE: u64 = 0x0001_0000_0000_0000;

/// The flat address of each lane's private byte 0. The aperture is 4 GiB long.
pub const PRIVATE_APERTURE: u64 = 0x0002_0000_0000_0000;

/// A memory with addresses of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// Global and constant memory.
    Global,
    /// The LDS that pointer arguments point to. Each group starts afresh; the last group's is reported.
    Lds,
    /// The private memory that pointer arguments point to, for the work-item of this number in its group.
    Private(u32),
    /// A variable of the module, in any address space. Addresses are offsets from its start.
    Variable(GlobalId),
}

/// A range of global addresses that the program may use. Regions may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The first address.
    pub start: u64,
    /// The length in bytes. `start: 0, bytes: u64::MAX` makes every address valid.
    pub bytes: u64,
    /// Whether stores are allowed.
    pub writable: bool,
}

/// A run of bytes that the program stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// The memory that holds them.
    pub place: Place,
    /// The address of the first.
    pub address: u64,
    /// What they may be.
    pub contents: Expected,
}

/// The memory of one run.
pub struct Memory {}

impl Memory {
    /// A memory in which no address is valid yet.
    ///
    /// When a page is first touched, `fill` receives its place, its address and its [`PAGE_BYTES`] zeroed bytes. It
    /// also supplies the variables in global or constant memory that the module declares but does not define.
    pub fn new(_fill: impl Fn(Place, u64, &mut [u8]) + Send + 'static) -> Self {
        todo!()
    }

    /// Does what [`Memory::new`] does, and keeps the allocations.
    pub fn reset(&mut self, _fill: impl Fn(Place, u64, &mut [u8]) + Send + 'static) {
        todo!()
    }

    /// Makes a region of global memory valid.
    pub fn map(&mut self, _region: Region) {
        todo!()
    }

    /// Makes a range of [`Place::Lds`] valid. It never overlaps the module's LDS variables.
    pub fn map_lds(&mut self, _start: u32, _bytes: u32) {
        todo!()
    }

    /// Makes a range of every [`Place::Private`] valid. It never overlaps an `alloca`.
    pub fn map_private(&mut self, _start: u32, _bytes: u32) {
        todo!()
    }

    /// Takes a variable's first contents from the fill function, whatever the module says.
    pub fn fill_variable(&mut self, _variable: GlobalId) {
        todo!()
    }

    /// The runs of bytes that the program stored, by place and rising address. Allocas are not among them.
    pub fn written(&self) -> Vec<Written> {
        todo!()
    }
}
