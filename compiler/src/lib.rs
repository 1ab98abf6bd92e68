//! A compiler from LLVM IR to AMD GCN code objects.

mod analysis;
mod compile;
mod emit;
mod error;
mod expand;
mod faults;
mod mir;
mod options;
mod passes;
mod regalloc;
mod rounds;
mod select;
mod structurize;
mod tables;
#[cfg(test)]
mod testing;
mod translate;
mod words;

pub use analysis::{Known, KnownBits, Uniformity};
pub use compile::{Compilation, SELECT, compile};
pub use emit::Program;
pub use error::Error;
pub use faults::{Fault, UnknownFault};
pub use options::{BreakLargePhis, OptLevel, Options, Statistics};
pub use passes::{Step, optimize};
