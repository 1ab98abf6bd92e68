//! A compiler from LLVM IR to AMD GCN code objects.

mod analysis;
mod emit;
mod error;
mod expand;
mod faults;
mod mir;
mod options;
mod passes;
mod regalloc;
mod structurize;

pub use analysis::{Known, KnownBits, Uniformity};
pub use error::Error;
pub use faults::{Fault, UnknownFault};
pub use options::{BreakLargePhis, OptLevel, Options, Statistics};
pub use passes::{Step, optimize};
