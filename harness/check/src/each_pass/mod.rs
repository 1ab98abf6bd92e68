//! Holds each stage of a compiler to the interpreter, and names the first that fails.
//!
//! After every stage the results must refine those of the source. For the built-in compiler the IR must also verify,
//! the analyses that a pass claims to preserve must equal fresh ones, and every value must be what the analyses say.

mod analyses;
pub mod llc;
pub mod refinement;

use wavediff_interpreter::Observer;
use wavediff_ir::{FunctionId, Module};

use self::analyses::AnalysisChecker;
use self::refinement::{Refinement, StageRunner};
use crate::invent::Inventor;
use crate::search::{DefinedInput, Search};
use crate::{Compiler, Failure, Job, Options, Source, Stage, Symptom};

/// A pass or analysis that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("pass {pass}: {reason}")]
pub struct Culprit {
    /// The name of the pass, or `uniformity` or `known-bits`.
    pub pass: String,
    /// What it got wrong.
    pub reason: String,
    /// How many stages were right before it showed.
    pub position: usize,
}

/// How a compiler's stages fare on one function.
#[derive(Clone, Debug, Default)]
pub struct PassReport {
    /// The first pass at fault.
    pub culprit: Option<Culprit>,
    /// The passes after which the interpreter could not judge some run, each with the cause.
    pub unjudged: Vec<(String, String)>,
    /// How many stages were looked at.
    pub stages: usize,
}

/// Runs a compiler's stages on a function, and interprets it after each.
///
/// It fails if no input is found on which the source is defined, or if the compiler does not take the function.
pub fn check_each_pass(
    source: Source<'_>,
    function: FunctionId,
    compiler: &dyn Compiler,
    options: &Options,
) -> Result<PassReport, Failure> {
    let (module, roots) = (&*options.meaning_of(source.module), [function]);
    let job = Job::new(source, &roots, options)?;
    let search = Search::new(module, function, options, Inventor::new(module, function, options, job.target, None)?);
    let settings = search.settings;
    let cases = search.collect::<Result<_, _>>()?;
    let mut judge = Judge { module, function, cases, settings, report: PassReport::default() };
    let result = job.stages(compiler, &mut |stage| judge.after(stage));
    let mut report = judge.report;
    match result {
        _ if report.culprit.is_some() => {}
        Ok(()) => {}
        Err(Failure { symptom: Some(Symptom::FailedCheck(pass)), reason, .. }) => {
            report.culprit = Some(Culprit { pass, reason, position: report.stages });
        }
        Err(failure) => return Err(failure),
    }
    Ok(report)
}

struct Judge<'a> {
    module: &'a Module,
    function: FunctionId,
    cases: Vec<DefinedInput>,
    settings: wavediff_interpreter::Options,
    report: PassReport,
}

impl Judge<'_> {
    fn after(&mut self, stage: Stage<'_>) {
        if self.report.culprit.is_none() {
            let position = self.report.stages;
            let culprit = |(pass, reason): (&str, String)| Culprit { pass: pass.into(), reason, position };
            self.report.culprit = self.run_cases(stage).err().map(culprit);
            self.report.stages += 1;
        }
    }

    /// Fails with the name of what is wrong, and how.
    fn run_cases<'s>(&mut self, stage: Stage<'s>) -> Result<(), (&'s str, String)> {
        let mut runner = StageRunner::new(self.module, self.function, stage, self.settings);
        for case in &self.cases {
            let mut analyses = stage.step.map(AnalysisChecker::new);
            match runner.judge(case, analyses.as_mut().map(|it| it as &mut dyn Observer)) {
                Refinement::Holds { .. } => {}
                Refinement::Fails(reason) => return Err((stage.name, reason)),
                Refinement::Unknown(_) if self.report.unjudged.last().is_some_and(|(pass, _)| pass == stage.name) => {}
                Refinement::Unknown(cause) => self.report.unjudged.push((stage.name.into(), cause)),
            }
            analyses.and_then(|it| it.culprit).map_or(Ok(()), Err)?;
        }
        Ok(())
    }
}
