//! Checks that a function is structured, and names the region of each divergent branch.

use cranelift_entity::SecondaryMap;
use wavediff_ir::Block;

/// What a divergent branch does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    /// It opens two arms, whose last blocks are the only predecessors of `join`.
    If { then_last: Block, else_last: Block, join: Block },
    /// It is the only way out of a loop, and goes either to the empty `latch` or to `exit`.
    LoopExit { header: Block, latch: Block, exit: Block },
}

/// The regions of a structured function.
#[derive(Clone, Debug, Default)]
pub(crate) struct Regions(SecondaryMap<Block, Option<Region>>);

impl Regions {
    /// The region of the divergent branch that ends `block`, if one does.
    pub(crate) fn get(&self, block: Block) -> Option<Region> {
        self.0[block]
    }
}
