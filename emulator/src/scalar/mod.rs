//! The scalar unit: arithmetic, program control, calls, and register indexing through M0.

mod arithmetic;
pub(crate) mod barrier;
mod calls;
mod control;
mod hardware;
pub(crate) mod indexing;
mod vccz;

pub(crate) use arithmetic::Arithmetic;
pub(crate) use calls::CallStack;
pub(crate) use control::{Control, Flow, complete_wait, is_taken, reads_wrong_vccz};
pub(crate) use hardware::{HardwareRegisters, read_clock};
pub(crate) use vccz::Vccz;
