//! How waves start: as the work-groups of a kernel launch, or as one call.

mod barrier;
mod call;
mod inputs;
mod launch;
mod runtime;
mod schedule;

pub use call::FLAT_SCRATCH_BASE;
pub(crate) use call::{call, give_scratch};
pub(crate) use launch::launch;
pub(crate) use schedule::Groups;
