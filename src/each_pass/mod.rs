//! Holds each IR pass of the built-in compiler to the interpreter, and names the first that fails.
//!
//! After every pass that changes something, the IR must verify, the analyses that the pass claims to preserve must
//! equal fresh ones, the results must refine those of the source, and every value must be what the analyses say.

mod beliefs;
pub(crate) mod refinement;

use wavediff_compiler::{Error, Step, optimize};
use wavediff_interpreter::{End, Interpreter};
use wavediff_ir::{FunctionId, Module};

use beliefs::Witness;

use crate::compilers::catch_panic;
use crate::execute::Reference;
use crate::invent::Inventor;
use crate::search::{Case, Search};
use crate::{Failure, Job, Options, Source, Verdict};

/// A pass or analysis that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("pass {pass}: {reason}")]
pub(crate) struct Culprit {
    /// The name of the pass, or `uniformity` or `known-bits`.
    pub(crate) pass: &'static str,
    /// What it got wrong.
    pub(crate) reason: String,
}

/// How the IR passes fare on one function.
#[derive(Clone, Debug, Default)]
pub(crate) struct PassReport {
    /// The first pass at fault.
    pub(crate) culprit: Option<Culprit>,
    /// The passes after which the interpreter could not judge some run, each with the cause.
    pub(crate) unjudged: Vec<(&'static str, String)>,
}

/// Runs the IR passes on a function, and interprets it after each.
///
/// It fails if no input is found on which the source is defined, or if the compiler does not take the function.
pub(crate) fn check_each_pass(module: &Module, function: FunctionId, options: &Options) -> Result<PassReport, Failure> {
    let chip = Job::new(Source::generated(module), &[function], options)?.chip;
    let search = Search::new(module, function, options, Inventor::new(module, function, options, chip, None)?);
    let mut settings = search.settings;
    // Expansions are longer than what they replace, and rest on approximate instructions.
    (settings.steps, settings.exact_approximations) = (settings.steps.saturating_mul(4), true);
    let cases = search.collect::<Result<_, _>>()?;
    let mut judge = Judge { function, cases, settings, report: PassReport::default(), has_started: false };
    let mut checked = options.compiler_options(chip);
    (checked.verify, checked.check_analyses) = (true, true);
    let result = catch_panic(Verdict::Crash, "the compiler", || {
        Ok(optimize(module, &[function], &checked, &mut |step| judge.after(step)))
    });
    let mut report = judge.report;
    match result {
        Ok(Ok(_)) => {}
        _ if report.culprit.is_some() => {}
        Ok(Err(Error::Internal { pass, message })) => report.culprit = Some(Culprit { pass, reason: message }),
        Ok(Err(error)) => return Err(error.into()),
        Err(failure) => return Err(failure),
    }
    Ok(report)
}

struct Judge {
    function: FunctionId,
    cases: Vec<Case>,
    settings: wavediff_interpreter::Options,
    report: PassReport,
    has_started: bool,
}

impl Judge {
    fn after(&mut self, step: &Step<'_>) {
        // The analyses are put to the test even if no pass changes anything.
        let is_first = !std::mem::replace(&mut self.has_started, true);
        if self.report.culprit.is_none() && (step.changed || is_first) {
            self.report.culprit = self.run_cases(step).err();
        }
    }

    fn run_cases(&mut self, step: &Step<'_>) -> Result<(), Culprit> {
        let blame = |reason: String| Culprit { pass: step.pass, reason };
        let mut interpreter = Interpreter::new(step.module);
        for case in &self.cases {
            let mut witness = Witness::new(step);
            let after = Reference::compute(
                &mut interpreter,
                step.module,
                self.function,
                &case.input,
                self.settings,
                Some(&mut witness),
            );
            match &after.outcome.end {
                End::Finished => {
                    let entry = &step.module.functions[self.function];
                    refinement::compare(step.module, entry, case, &after).map_err(blame)?;
                }
                end @ (End::Undefined(_) | End::Trap(_)) => return Err(blame(format!("it brings in {end}"))),
                end => {
                    if self.report.unjudged.last().is_none_or(|(pass, _)| *pass != step.pass) {
                        self.report.unjudged.push((step.pass, end.to_string()));
                    }
                }
            }
            witness.culprit.map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}
