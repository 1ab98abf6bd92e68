//! One generated program with everything that checking it takes.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use wavediff_generator::Features;
use wavediff_ir::{Dialect, FunctionId, Module};

use wavediff_check::batch::{Part, build_in_parts};
use wavediff_check::compilers::FailureKind;
use wavediff_check::{Build, Change, Checker, Compiler, Failure, Options, Report, Source, Verdict};

/// A generated program, which is defined on every input, or a mutant; and the options to check it with.
///
/// It prints as a `.ll` file on which `wavediff check` repeats the same check.
#[derive(Clone, Debug)]
pub struct Case {
    /// The program.
    pub module: Module,
    /// The function to check.
    pub entry: FunctionId,
    /// The chip, the compiler's options, the launch and the seed of the inputs.
    pub options: Options,
    /// What the generator was free to use.
    pub features: Features,
    /// For a mutant, the file and the function that it was made from.
    pub origin: Option<String>,
    pub(super) dialect: Dialect,
}

impl Case {
    /// Compiles the program and judges the code. An invalid program is `undefined`, since no compiler is to blame.
    pub fn check(&self, checker: &mut Checker, compiler: &dyn Compiler) -> Report {
        let parts = build(&self.module, &[self.entry], &self.options, compiler);
        checker.judge(&self.module, self.entry, parts[0].build.as_ref(), &self.options)
    }

    /// Whether a report on this case shows a fault: in the compiler, or in wavediff if that panicked or generated an
    /// undefined program. A mutant may well be undefined.
    pub fn is_finding(&self, report: &Report) -> bool {
        is_finding(report, self.origin.is_some())
    }

    /// Writes `NAME.ll` in a folder, which is made if need be, and returns its path.
    pub(super) fn save(&self, folder: &Path, name: &str) -> io::Result<PathBuf> {
        let path = folder.join(format!("{name}.ll"));
        fs::create_dir_all(folder)?;
        fs::write(&path, self.to_string())?;
        Ok(path)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.options.case_line(), self.module.display(self.dialect))
    }
}

/// A case that has just been checked, as one of a batch.
#[non_exhaustive]
pub struct Checked<'a> {
    /// Its number, from which [`Recipe::numbered`](super::Recipe::numbered) makes it again on its own.
    pub number: u64,
    /// The programs of the whole batch.
    pub module: &'a Module,
    /// The function that was checked.
    pub entry: FunctionId,
    /// Its options.
    pub options: &'a Options,
    /// The code of the batch, unless the compiler gave none.
    pub build: Option<&'a Build>,
    /// Whether it was made from a given program.
    pub is_mutant: bool,
    /// The verdict.
    pub report: Report,
    /// How that stands to the baseline's, if there is a baseline.
    pub change: Option<Change>,
    /// The baseline's report, if that was needed.
    pub baseline: Option<Report>,
}

impl Checked<'_> {
    /// See [`Case::is_finding`].
    pub fn is_finding(&self) -> bool {
        is_finding(&self.report, self.is_mutant)
    }
}

fn is_finding(report: &Report, is_mutant: bool) -> bool {
    let has_panicked = report.failure_kind == Some(FailureKind::Panic);
    report.verdict.is_finding() || has_panicked || report.verdict == Verdict::Undefined && !is_mutant
}

pub(super) fn build(module: &Module, roots: &[FunctionId], options: &Options, compiler: &dyn Compiler) -> Vec<Part> {
    if let Err(error) = wavediff_ir::verify(module) {
        let failure = Failure::new(Verdict::Undefined, format!("the generator made invalid IR: {error}"));
        return vec![Part { roots: roots.to_vec(), build: Err(failure) }];
    }
    build_in_parts(Source::generated(module), roots, options, compiler).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_finding_whatever_its_verdict_and_an_undefined_mutant_is_none() {
        let report_of = |failure| {
            let mut report = Report::new("f");
            report.fail(failure);
            report
        };
        let panic = wavediff_check::compilers::catch_panic::<()>(Verdict::Unsupported, "it", || panic!("on purpose"));
        assert!(is_finding(&report_of(panic.unwrap_err()), true));
        assert!(!is_finding(
            &report_of(Failure::new(Verdict::Unsupported, "the user's text says it panicked: no")),
            false
        ));
        let undefined = report_of(Failure::new(Verdict::Undefined, "division by zero"));
        assert!(is_finding(&undefined, false) && !is_finding(&undefined, true));
    }
}
