//! wavediff's own compiler, as a compiler under test.

use std::io::Write;

use wavediff_compiler::{Error, Program};
use wavediff_isa::{Features, Setting, Target};

use super::{Abi, Binary, Compiler, Failure, Job, Stage, catch_panic};
use crate::{Symptom, Verdict, printable};

/// wavediff's own compiler.
#[derive(Clone, Copy, Debug, Default)]
pub struct Builtin;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(_) => Self::new(Verdict::Unsupported, error),
            Error::Refused(_) => Self::new(Verdict::Refused, error),
            Error::Internal { pass, .. } => Self::showing(Symptom::FailedCheck(pass.into()), error),
            _ => Self::new(Verdict::Crash, error),
        }
    }
}

impl Builtin {
    /// The machine code of a job, which can be written as an object or as assembly that names the job's target ID. What
    /// [`Options::print_after`](crate::Options::print_after) asks for goes to standard error.
    pub fn program(job: &Job<'_>) -> Result<Program, Failure> {
        let target = job.options.full_target_of(&job.source.module.functions[job.roots[0]]);
        Self::program_for(job, target.unwrap_or(job.target), false)
    }

    fn program_for(job: &Job<'_>, target: Target, traps_at_gaps: bool) -> Result<Program, Failure> {
        let mut options = job.options.compiler_options(target);
        options.traps_at_gaps = traps_at_gaps;
        let compile = || Ok(wavediff_compiler::compile(job.source.module, job.roots, &options)?);
        let compilation = catch_panic(Verdict::Crash, "the compiler", compile)?;
        let printed: String = compilation.printed.lines().map(|line| printable::ir(line) + "\n").collect();
        // A closed standard error is no reason to give up the code.
        let _ = std::io::stderr().write_all(printable::page(&printed).as_bytes());
        Ok(compilation.program)
    }
}

impl Compiler for Builtin {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        // This object is only emulated, where the processors of a GCN chip are alike unless XNACK is on.
        let is_particular = job.target.xnack == Setting::On || job.chip.has_feature(Features::DISTINCT_TARGETS);
        let target = if is_particular { job.target } else { job.chip.into() };
        // No run that is judged reaches a gap.
        let program = Self::program_for(job, target, true)?;
        Ok(Binary { abi: Abi::BUILTIN, tolerates_approximation: true, ..Binary::new(program.object()) })
    }

    /// Every pass is verified, and so is each analysis that it claims to preserve.
    fn stages(&self, job: &Job<'_>, show: &mut dyn FnMut(Stage<'_>)) -> Result<(), Failure> {
        let mut options = job.options.compiler_options(job.target);
        (options.verify, options.check_analyses, options.traps_at_gaps) = (true, true, true);
        let mut is_first = true;
        wavediff_compiler::optimize(job.source.module, job.roots, &options, &mut |step| {
            // The analyses are put to the test even if no pass changes anything.
            if std::mem::take(&mut is_first) || step.changed {
                show(Stage { step: Some(step), ..Stage::new(step.pass, step.module) });
            }
        })?;
        Ok(())
    }

    fn name(&self) -> String {
        "the built-in compiler".into()
    }
}
