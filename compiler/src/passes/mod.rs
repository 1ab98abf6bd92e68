//! The IR passes and their order.
//!
//! The input is a verified module. In the result, every function that the roots need has only reachable blocks,
//! operations that selection knows, and structured control flow.

mod call_graph;
mod manager;

pub(crate) use manager::{Context, Pass, Prepared, run};
pub use manager::Step;

use crate::options::{OptLevel, Options};

/// The passes that come first at every level.
const FIRST: &[Pass] = &[];

/// The passes that may be left out, repeated and reordered.
pub(crate) const OPTIONAL: &[Pass] = &[];

/// The passes that come last at every level, since selection depends on them.
const LAST: &[Pass] = &[];

pub(crate) fn required() -> impl Iterator<Item = &'static Pass> {
    FIRST.iter().chain(LAST)
}

fn pipeline(options: &Options) -> Vec<&'static Pass> {
    let optional = OPTIONAL.iter().filter(|pass| options.level > OptLevel::O0 && !options.is_disabled(pass.name));
    FIRST.iter().chain(optional).chain(LAST).collect()
}
