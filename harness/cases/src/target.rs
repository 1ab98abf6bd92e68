//! The body of a cargo-fuzz target that checks generated programs.

use std::hash::BuildHasher;
use std::path::PathBuf;

use super::{Recipe, Tally};
use wavediff_check::{Builtin, Checker};

/// The cases between two tallies on standard error.
const TALLY_INTERVAL: u64 = 1000;

/// Checks one case after another with the built-in compiler, and stops at the first finding.
pub struct Target {
    recipe: Recipe,
    folder: PathBuf,
    checker: Checker,
    tally: Tally,
}

impl Target {
    /// A target that saves its finding in `folder`.
    pub fn new(recipe: Recipe, folder: impl Into<PathBuf>) -> Self {
        Self { recipe, folder: folder.into(), checker: Checker::new(), tally: Tally::default() }
    }

    /// How the cases so far ended.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Checks the case of these bytes.
    ///
    /// # Errors
    /// If the compiler is at fault, if any part of wavediff panics, or if the program is undefined, which is the
    /// generator's or the interpreter's fault. The message holds the program, the verdict and where the case was saved.
    pub fn run(&mut self, bytes: &[u8]) -> Result<(), String> {
        let case = self.recipe.case(bytes);
        let report = case.check(&mut self.checker, &Builtin);
        self.tally.add(&report);
        if self.tally.cases() == TALLY_INTERVAL / 10 || self.tally.cases().is_multiple_of(TALLY_INTERVAL) {
            eprintln!("wavediff: {}", self.tally);
        }
        if !case.is_finding(&report) {
            return Ok(());
        }
        let name = format!("{}-{:016x}", report.verdict, rustc_hash::FxBuildHasher.hash_one(bytes));
        let outcome = match case.save(&self.folder, &name) {
            Ok(path) => format!("`wavediff check` replays {}", path.display()),
            Err(error) => format!("the case could not be saved in {}: {error}", self.folder.display()),
        };
        Err(format!("{case}\n{report}\n{outcome}"))
    }
}
