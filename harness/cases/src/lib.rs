//! Generated and mutated cases: from a fuzzer's bytes or a seed to a program, its options and its verdict.
//!
//! ```
//! use wavediff_cases::Recipe;
//! use wavediff_check::{Builtin, Checker};
//!
//! let case = Recipe::lower().numbered(1, 0);
//! let report = case.check(&mut Checker::new(), &Builtin);
//! assert!(!report.verdict.is_finding(), "{report}\n{case}");
//! ```

mod case;
mod chips;
mod mutator;
mod recipe;
mod robustness;
mod tally;
mod target;

pub use case::{Case, Checked};
pub use recipe::Recipe;
pub use wavediff_generator::{Capabilities, Features, Options as ProgramOptions};

// For wavediff's own campaigns and cargo-fuzz targets. They may change in any release.
#[doc(hidden)]
pub use {
    mutator::mutate_bytes,
    recipe::FollowUp,
    robustness::{read_any_text, run_any_code, split_chip},
    tally::Tally,
    target::Target,
};
