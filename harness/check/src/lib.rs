//! Builds a function, invents its inputs, runs the IR and the machine code, and gives a verdict.
//!
//! The `wavediff` crate re-exports what is documented here. The hidden modules serve triage, campaigns and the command,
//! and may change in any release.

mod check;
mod prebuilt;
mod report;
mod symptom;

#[doc(hidden)]
pub mod atomic_file;
#[doc(hidden)]
pub mod baseline;
#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod bits;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod compilers;
#[doc(hidden)]
pub mod each_pass;
#[doc(hidden)]
pub mod execute;
#[doc(hidden)]
pub mod invent;
#[doc(hidden)]
pub mod machine_file;
#[doc(hidden)]
pub mod options;
#[doc(hidden)]
pub mod overwrite;
#[doc(hidden)]
pub mod printable;
#[doc(hidden)]
pub mod process;
#[doc(hidden)]
pub mod results;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod search;

pub use baseline::{Change, Comparison};
pub use batch::{check_all, compare_all, has_visible_result};
pub use check::Checker;
pub use compilers::{Abi, Binary, Build, Builtin, Compiler, Failure, Job, Llc, Opt, Optimized, Source, Stage};
pub use options::{Argument, BufferLength, Extent, Key, Options, OptionsError, Schedule, Value};
pub use prebuilt::{ObjectError, Prebuilt};
pub use report::{Difference, Element, Launch, Report, ResultShare, Verdict};
pub use run::{Output, interpret, run_build};
pub use symptom::Symptom;
pub use wavediff_compiler::{OptLevel, Program};
pub use wavediff_interpreter::Counts;
