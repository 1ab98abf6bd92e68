//! What to run and how: the inputs of a launch or a call.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::LANES;

/// Settings that launches and calls share.
///
/// Start from the default, and set what differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The most instructions that one wave may run.
    pub steps: u64,
    /// Gives approximate target intrinsics, such as `llvm.amdgcn.rcp`, their correctly rounded result and no other.
    pub exact_approximations: bool,
    /// The code object version, which decides the layout behind `llvm.amdgcn.implicitarg.ptr`.
    pub code_object_version: u8,
    /// If off, only the plain definition of each operation and access runs. That is slower, and gives the same results.
    pub fast_paths: bool,
    /// Whether floats of 8 bits have the OCP formats, as on gfx950 and gfx12. If not, they have gfx942's, without a negative zero.
    pub ocp_floats: bool,
    /// Whether `blgp` negates the operands of a matrix product of doubles, as from gfx942 on.
    pub negates_doubles: bool,
    /// What the size in a buffer descriptor of [`DescriptorLayout::Gcn`] counts.
    pub buffer_size: BufferSize,
    /// Where the fields of a buffer descriptor lie.
    pub descriptor_layout: DescriptorLayout,
    /// The lanes of a wave: 32 or 64.
    pub wave_size: u32,
    /// Whether `ds.permute` and `ds.bpermute` stay within each 32 lanes, as on gfx10 and gfx11.
    pub permutes_in_halves: bool,
    /// Whether dot and matrix products of floats can miss even an exact sum, as on gfx11.
    pub biased_dot_products: bool,
    /// Whether `vmcnt` in inline assembly leaves out stores, as from gfx10 on.
    pub counts_stores_apart: bool,
    /// Whether a group's waves may have different first caches, as from gfx10 on without `cumode`. A barrier in inline
    /// assembly then acquires only LDS.
    pub groups_span_caches: bool,
    /// The order in which work-items run, which gives one of the executions that the IR allows. With none, the results
    /// hold for every order: what depends on it is left open, and a branch or an address that does cannot be judged.
    pub schedule: Option<Schedule>,
}

/// What the size of a buffer with a stride counts. Without a stride it counts bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferSize {
    /// Records, as on gfx600 and gfx700.
    Records,
    /// Bytes, as on gfx803.
    Bytes,
    /// Records for an access with an index, and bytes for one without, as from gfx900 on.
    ByForm,
}

/// The layouts of a buffer descriptor. In all but the first, its `OOB_SELECT` chooses the range check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DescriptorLayout {
    /// That of gfx600 to gfx950.
    Gcn,
    /// That of gfx10.
    Gfx10,
    /// That of gfx11, which has two bits for swizzling.
    Gfx11,
    /// That of gfx12, which also scales the stride. Its accesses say in another bit that they may be swizzled.
    Gfx12,
}

/// An order of groups and waves. Each wave runs until it ends, reaches a barrier or waits in a loop for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Schedule {
    /// Groups, and the waves of each, go by rising number.
    Forward,
    /// Waves go by falling number, and so do each eight groups.
    Reverse,
    /// As forward, but the first wave in which one lane changes a word atomically rests after each such update, so that
    /// others find its lock taken.
    Contended,
}

/// Where atomics are to take effect in another order than the schedule's. Whatever it says, the execution is one that
/// the IR allows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guide {
    /// The read-modify-writes that change memory, in the order wanted.
    pub updates: Vec<Update>,
    /// For a group's id and a wave's number in it, the order in which its lanes take part in an atomic, if not rising.
    pub lanes: BTreeMap<([u32; 3], u32), [u8; LANES]>,
}

/// One execution of an atomic instruction by a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Update {
    /// The work-group's id.
    pub group: [u32; 3],
    /// The wave's number in its group.
    pub wave: u32,
    /// The lanes that changed memory. One of them may stand for all that run the IR's instruction together.
    pub lanes: u64,
    /// Tells instructions apart. Updates in a row by one instruction may be the rounds of a compare-and-swap loop.
    pub instruction: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            steps: 1_000_000,
            exact_approximations: false,
            code_object_version: 5,
            fast_paths: true,
            ocp_floats: false,
            negates_doubles: false,
            buffer_size: BufferSize::ByForm,
            descriptor_layout: DescriptorLayout::Gcn,
            wave_size: 64,
            permutes_in_halves: false,
            biased_dot_products: false,
            counts_stores_apart: false,
            groups_span_caches: false,
            schedule: None,
        }
    }
}

/// A kernel launch.
///
/// Start from [`Launch::new`], and set what differs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch<'a> {
    /// The work-items in each dimension. The last group of a dimension may be partial.
    pub grid: [u32; 3],
    /// The size of a work-group, at most 1,024 work-items in all.
    pub block: [u32; 3],
    /// For each parameter, the `store_size` bytes of its value; for a `byref` one, those of the value behind it.
    pub arguments: &'a [Vec<u8>],
    /// The size of the LDS variables that are sized at launch, which all share one address.
    pub dynamic_lds: u32,
    /// Limits and choices.
    pub options: Options,
    /// What changes the order that [`Options::schedule`] gives.
    pub guide: Option<&'a Guide>,
    /// Runs only the groups with these numbers, counted x fastest. See [`Memory::absorb`](crate::Memory::absorb).
    pub groups: Option<&'a Range<u64>>,
}

impl<'a> Launch<'a> {
    /// A launch that adds no LDS, under the default options.
    pub fn new(grid: [u32; 3], block: [u32; 3], arguments: &'a [Vec<u8>]) -> Self {
        Self { grid, block, arguments, dynamic_lds: 0, options: Options::default(), guide: None, groups: None }
    }
}

/// A call of a plain function or a shader on one wave, the first of its group.
///
/// Start from the default, and set what differs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// For each parameter, the `store_size` bytes of one value that all lanes share, or of one value for each lane end to
    /// end, of which a wave of 32 may be given 64. For a `byval` parameter, these are the values behind it.
    pub arguments: &'a [Vec<u8>],
    /// The lanes that make the call. Bits beyond the wave do not count.
    pub exec: u64,
    /// The work-items in each dimension, as the dispatch packet and the hidden arguments state them.
    pub grid: [u32; 3],
    /// The size of the work-group. Lanes take its work-item ids in order, x fastest.
    pub block: [u32; 3],
    /// The work-group's id.
    pub group: [u32; 3],
    /// Limits and choices.
    pub options: Options,
    /// What changes the order that [`Options::schedule`] gives.
    pub guide: Option<&'a Guide>,
}

impl Default for Call<'_> {
    fn default() -> Self {
        let (size, options) = ([64, 1, 1], Options::default());
        Self { arguments: &[], exec: u64::MAX, grid: size, block: size, group: [0; 3], options, guide: None }
    }
}
