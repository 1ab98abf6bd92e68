//! One generated program with everything that checking it takes.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use wavediff_generator::Features;
use wavediff_ir::{Dialect, FunctionId, Module};

use crate::{Checker, Compiler, Failure, Options, Report, Source, Verdict};

/// A program that is defined on every input, and the options to check it with.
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
    pub(super) dialect: Dialect,
}

impl Case {
    /// Compiles the program and judges the code. An invalid program is `undefined`, since no compiler is to blame.
    pub fn check(&self, checker: &mut Checker, compiler: &dyn Compiler) -> Report {
        if let Err(error) = wavediff_ir::verify(&self.module) {
            let mut report = Report::new(&self.module.functions[self.entry].name);
            report.fail(Failure::new(Verdict::Undefined, format!("the generator made invalid IR: {error}")));
            return report;
        }
        checker.check(Source::generated(&self.module), self.entry, compiler, &self.options)
    }

    /// Writes `NAME.ll` in a folder, which is made if need be, and returns its path.
    pub fn save(&self, folder: &Path, name: &str) -> io::Result<PathBuf> {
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
