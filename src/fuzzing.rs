//! Generated cases: from a fuzzer's bytes or a seed to a program with its options, its verdict and a file that replays.
//!
//! ```
//! use wavediff::fuzzing::Recipe;
//! use wavediff::{Builtin, Checker};
//!
//! let case = Recipe::lower().numbered(1, 0);
//! let report = case.check(&mut Checker::new(), &Builtin);
//! assert!(!report.verdict.is_finding(), "{report}\n{case}");
//! ```

mod case;
mod recipe;
mod robustness;
mod tally;
mod target;

pub use case::Case;
pub use recipe::Recipe;
pub use robustness::{read_any_text, run_any_code};
pub use tally::Tally;
pub use target::Target;
pub use wavediff_generator::Features;
