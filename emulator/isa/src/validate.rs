//! The rules that an instruction must keep.
use crate::{Chip, Inst};
/// The rule that an instruction breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    /// The chip lacks the opcode.
    #[error("the chip lacks this opcode")]
    Opcode,
}
/// Checks that the chip can encode and run the instruction.
pub fn validate(chip: Chip, inst: &Inst) -> Result<(), Invalid> {
    if chip.has(inst.op) { Ok(()) } else { Err(Invalid::Opcode) }
}
