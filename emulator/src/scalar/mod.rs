//! The scalar unit: arithmetic, program control, and register indexing through M0.

mod arithmetic;
mod control;
pub(crate) mod indexing;

pub(crate) use arithmetic::Arithmetic;
pub(crate) use control::{Control, is_taken};
