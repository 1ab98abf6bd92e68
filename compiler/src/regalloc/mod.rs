//! Register allocation and stack frames.

use crate::error::{Error, Result};
use crate::mir::{AllocatedFunction, Function};
use crate::options::Options;

/// Gives every temporary its registers, and turns pseudo-instructions into real ones.
pub(crate) fn allocate(_function: Function, _options: &Options) -> Result<AllocatedFunction> {
    Err(Error::Unsupported("register allocation".to_owned()))
}
