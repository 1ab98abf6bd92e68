//! Assembly text.
use crate::{Chip, Inst};
impl Inst {
    /// The instruction as text that `llvm-mc` assembles to the same bytes.
    pub fn display(&self, chip: Chip) -> impl std::fmt::Display + '_ {
        self.op.mnemonic(chip)
    }
}
