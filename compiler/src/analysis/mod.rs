//! Facts about a function, computed on demand and kept until a pass makes them stale.

use std::rc::Rc;

use wavediff_ir::{Block, Function, Value};

use crate::options::Options;

bitflags::bitflags! {
    /// A set of analyses.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Preserved: u8 {
        /// The control-flow graph, its dominators and its loops.
        const CFG = 1;
        const UNIFORMITY = 1 << 1;
        const KNOWN_BITS = 1 << 2;
    }
}

/// Which values and branches can differ between the lanes of a wave.
pub struct Uniformity;

impl Uniformity {
    /// Whether two lanes that compute the value together can get different results.
    pub fn is_divergent(&self, _: Value) -> bool {
        true
    }

    /// Whether two lanes that run the block together can leave it for different blocks.
    pub fn has_divergent_branch(&self, _: Block) -> bool {
        true
    }
}

/// Which loads can see no earlier write of the same launch.
pub(crate) struct Clobbers;

impl Clobbers {
    pub(crate) fn is_unclobbered(&self, _: Value) -> bool {
        false
    }
}

/// The cached analyses of one function.
#[derive(Clone, Default)]
pub(crate) struct Analyses;

impl Analyses {
    pub(crate) fn new(_: &Options) -> Self {
        Self
    }

    pub(crate) fn uniformity(&mut self, _: &Function) -> Rc<Uniformity> {
        Rc::new(Uniformity)
    }

    pub(crate) fn clobbers(&mut self, _: &Function) -> Rc<Clobbers> {
        Rc::new(Clobbers)
    }

    /// Drops every other analysis.
    pub(crate) fn keep_only(&mut self, _: Preserved) {}
}
