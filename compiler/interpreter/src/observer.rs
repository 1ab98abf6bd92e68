//! A window on a run, for checking what analyses claim and for measuring coverage.

use wavediff_ir::{Block, FunctionId, Value};

/// Sees a run as it happens.
pub trait Observer {
    /// A wave has computed a PHI or an instruction, or has received a parameter.
    fn value(&mut self, _computed: &Computed<'_>) {}

    /// A wave has left a block. `diverged` says whether its lanes went different ways.
    fn terminator(&mut self, _function: FunctionId, _block: Block, _active: u64, _diverged: bool) {}
}

/// A value in all lanes of a wave.
///
/// It is made of parts: the elements of its scalars and vectors, depth first, each cut into 64-bit words if wider.
pub struct Computed<'a> {
    /// The function that holds it.
    pub function: FunctionId,
    /// The value.
    pub value: Value,
    /// The lanes that computed it together.
    pub active: u64,
    pub(crate) parts: &'a [()],
}

impl Computed<'_> {
    /// The number of parts.
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// A part's bits in an active lane, zero-extended; `None` for poison and for anything that rests on an open
    /// choice or on an address that a compiler picks.
    pub fn bits(&self, _part: usize, _lane: usize) -> Option<u64> {
        todo!()
    }

    /// Whether the active lanes whose bits are fixed all hold the same.
    pub fn is_uniform(&self) -> bool {
        todo!()
    }
}
