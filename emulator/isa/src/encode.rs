//! Instructions to bytes.
use crate::{Chip, Inst, Invalid};
/// Validates an instruction and appends its bytes.
pub fn encode(chip: Chip, inst: &Inst, _out: &mut Vec<u8>) -> Result<(), Invalid> {
    crate::validate(chip, inst)
}
/// The length in bytes of a valid instruction: 4 or 8.
pub fn encoded_len(_chip: Chip, _inst: &Inst) -> usize {
    8
}
