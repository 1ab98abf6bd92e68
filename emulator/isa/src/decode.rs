//! Bytes to instructions.
use crate::{Chip, Inst};
/// Why bytes are not an instruction that the table knows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The bytes end inside the instruction.
    #[error("the code ends inside an instruction")]
    Truncated,
    /// A format or feature outside compute code, such as images.
    #[error("{0} instructions are not supported")]
    Unsupported(&'static str),
    /// An opcode number that the table lacks on this chip.
    #[error("unknown {format:?} opcode {number:#x}")]
    UnknownOpcode {
        /// The format.
        format: crate::Format,
        /// The number.
        number: u16,
    },
    /// A field holds a reserved value.
    #[error("reserved value in the {0} field")]
    Reserved(&'static str),
}
/// Decodes the instruction at the start of `bytes`, and gives its length in bytes.
pub fn decode(_chip: Chip, _bytes: &[u8]) -> Result<(Inst, usize), DecodeError> {
    Err(DecodeError::Unsupported("all"))
}
