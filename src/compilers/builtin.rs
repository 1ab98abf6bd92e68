//! wavediff's own compiler, as a compiler under test.

use wavediff_compiler::{Error, Program};

use super::{Abi, Binary, Compiler, Failure, Job, catch_panic};
use crate::Verdict;

/// wavediff's own compiler.
#[derive(Clone, Copy, Debug, Default)]
pub struct Builtin;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let verdict = match error {
            Error::Unsupported(_) => Verdict::Unsupported,
            Error::Refused(_) => Verdict::Refused,
            Error::Internal { .. } => Verdict::Crash,
        };
        Self::new(verdict, error)
    }
}

impl Builtin {
    /// The machine code of a job, which can be written as an object or as assembly.
    pub fn program(job: &Job<'_>) -> Result<Program, Failure> {
        catch_panic(Verdict::Crash, "the compiler", || {
            Ok(wavediff_compiler::compile(job.source.module, job.roots, &job.options.compiler_options(job.chip))?.program)
        })
    }
}

impl Compiler for Builtin {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        let program = Self::program(job)?;
        let abi = Abi { reuses_implicit_sgprs: false, ..Abi::default() };
        Ok(Binary { object: program.object(), abi, tolerates_approximation: true })
    }
}
