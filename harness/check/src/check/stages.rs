//! Holds the code after each of llc's passes to the source, on the inputs of a check.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use wavediff_emulator::{Emulator, End, Rule};
use wavediff_ir::{FunctionId, Module};

use super::contraction::{Contraction, Explanation};
use super::trial::Trial;
use super::{Doubts, Request};
use crate::compare::Judgement;
use crate::each_pass::llc::{Onset, Position, Reading, Stages};
use crate::execute::Entry;
use crate::search::{DefinedInput, Search};
use crate::{Build, Failure, Job, Llc, Options, Report, Symptom, Verdict};

/// A wrong bit that comes from garbage is right by chance every other time.
const GARBAGE_KINDS: u64 = 8;
/// The releases on whose machine IR the runner is trusted where the finished code does not bear it out.
const PROVED_RELEASES: RangeInclusive<u32> = 19..=22;
/// The passes that settle what their input means. If one makes wrong code right, it is the runner that has misread it.
const SETTLERS: [&str; 2] = ["si-fix-sgpr-copies", "si-wqm"];

/// Judges builds that differ only in their code.
pub(crate) struct Examiner<'a> {
    pub(crate) module: &'a Module,
    pub(crate) cases: &'a [DefinedInput],
    pub(crate) settings: wavediff_interpreter::Options,
    /// How the finished code is wrong, if it is.
    pub(crate) known_fault: Option<Symptom>,
    function: FunctionId,
    options: &'a Options,
    contraction: Option<Contraction<'a>>,
    emulator: RefCell<Emulator>,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(
        module: &'a Module,
        function: FunctionId,
        build: &Build,
        options: &'a Options,
        cases: &'a [DefinedInput],
    ) -> Self {
        let mut settings = options.interpreter_options();
        settings.code_object_version = build.code_object_version;
        let contraction = Contraction::new(module, function, (build, options), settings);
        Self {
            module,
            cases,
            settings,
            known_fault: None,
            function,
            options,
            contraction,
            emulator: RefCell::default(),
        }
    }

    pub(crate) fn read(&self, build: &Build) -> Reading {
        let entry = match Entry::find(self.module, self.function, build) {
            Ok(entry) => entry,
            Err(failure) => return Reading::Unknown(failure.reason),
        };
        let (mut reading, is_endless) = (Reading::Right, self.known_fault == Some(Symptom::Broken(Rule::EndlessLoop)));
        for case in self.cases {
            match self.complaint(&entry, case) {
                Ok(None) => {}
                Ok(Some(what)) => return Reading::Wrong(what),
                Err(failure) if is_endless && failure.reason == End::StepLimit.to_string() => {
                    return Reading::Wrong("it does not end".into());
                }
                Err(failure) if reading == Reading::Right => {
                    reading = Reading::Unknown(failure.reason.replacen("the emulator", "wavediff", 1));
                }
                Err(_) => {}
            }
        }
        reading
    }

    /// What is wrong with the code on one input, if anything.
    fn complaint(&self, entry: &Entry<'_>, case: &DefinedInput) -> Result<Option<String>, Failure> {
        let emulator = &mut *self.emulator.borrow_mut();
        let garbage_kinds = if self.known_fault.is_some() { GARBAGE_KINDS } else { 1 };
        let mut judge = |case: &DefinedInput| {
            let mut run = |kind| Trial::new(emulator, entry, case, self.options).with_garbage(kind).judge_in_order();
            let mut judgements = (0..garbage_kinds).map(|kind| run(kind).map(|it| it.1));
            let first = judgements.next().expect("there is some garbage")?;
            let is_open = first.agrees();
            judgements.take_while(|_| is_open).find(|it| !it.as_ref().is_ok_and(Judgement::agrees)).unwrap_or(Ok(first))
        };
        let mut judgement = judge(case)?;
        if judgement.agrees() {
            return Ok(None);
        }
        let what = judgement.describe(self.module, entry.function, &case.input);
        let open = |why: &str| Err(Failure::new(Verdict::Inconclusive, format!("{what}, which {why} may explain")));
        let concurrency = &case.reference.outcome.concurrency;
        if concurrency.order_matters || concurrency.unfenced.is_some() {
            return open("another order of the accesses");
        } else if let Some(contraction) = self.contraction.as_ref().filter(|_| judgement.has_wrong_result()) {
            let mut looser = DefinedInput { input: case.input.clone(), reference: case.reference.clone() };
            match contraction.explain(&mut looser, &mut judgement, judge)? {
                Explanation::Explains => return Ok(None),
                Explanation::CannotTell => return open("fewer roundings"),
                Explanation::Fails => {}
            }
        }
        Ok(Some(what))
    }
}

/// Whether machine IR can show a symptom. Timing, encodings and declared resources are judged only in finished code.
pub fn shows_in_stages(symptom: &Symptom) -> bool {
    match symptom {
        Symptom::Broken(rule) if rule.is_about_order() || *rule == Rule::StaleVccz => false,
        _ => !symptom.is_crash() && !symptom.is_wrong_on_any_input(),
    }
}

/// Follows a check, whose `verdict` on the finished code is known, through llc's passes.
pub(super) fn judge_stages(
    Request { source, meaning, function, options, .. }: Request<'_>,
    (llc, entry): (&Llc, &Entry<'_>),
    verdict: Result<(), Failure>,
    report: &mut Report,
) -> Result<(), Failure> {
    let symptom = verdict.as_ref().err().and_then(|it| it.symptom.clone());
    if report.runs == 0 || symptom.as_ref().is_some_and(|it| !shows_in_stages(it)) {
        report.note("not judged after any pass: only the finished code can show this verdict");
        return verdict;
    }
    let inputs = Search::for_entry(meaning, function, entry, options)?.take(report.runs as usize);
    let mut cases: Vec<DefinedInput> = inputs.map_while(Result::ok).collect();
    if symptom.is_some() {
        cases = cases.pop().into_iter().collect();
    } else {
        // A stage answers only for inputs on which the finished code is plainly right.
        cases.retain(|case| {
            Examiner::new(meaning, function, entry.build, options, std::slice::from_ref(case)).read(entry.build)
                == Reading::Right
        });
    }
    source.waived(options, |source, options| {
        let roots = [function];
        let recorded = match &cases[..] {
            [] => Err("no input has results that are the same in any order of accesses".into()),
            cases => Stages::record(llc, Job::new(source, &roots, options)?, (meaning, entry.build), cases),
        };
        match (recorded, symptom) {
            (Err(why), _) => report.note(&format!("not judged after any pass: {why}")),
            (Ok(mut stages), Some(symptom)) => {
                stages.expect(&symptom);
                return verdict.map_err(|failure| name_pass(&stages, failure, report));
            }
            (Ok(stages), None) => {
                if let Some((pass, reason)) = hidden_fault(&stages, PROVED_RELEASES.contains(&llc.version()), report) {
                    let symptom = Symptom::WrongStage(pass);
                    report.doubts = Doubts::among(meaning, function, &cases, &symptom);
                    return Err(Failure::showing(symptom, reason));
                }
            }
        }
        verdict
    })
}

fn note_unjudged(stages: &Stages<'_>, passes: &[Position], cause: &str, report: &mut Report) {
    match *passes {
        [] => report.note(&format!("not judged after any pass: {cause}")),
        [only] => report.note(&format!("not judged after {}: {cause}", stages.id(only))),
        [first, .., last] => {
            report.note(&format!(
                "not judged after the passes from {} to {}: {cause}",
                stages.id(first),
                stages.id(last)
            ));
        }
    }
}

/// Adds the pass at fault to the failure of the finished code, if there is no doubt which it is.
fn name_pass(stages: &Stages<'_>, failure: Failure, report: &mut Report) -> Failure {
    match stages.onset() {
        Onset::Emission => report.note("the machine IR is right after llc's last pass"),
        Onset::Beyond { passes, obstacle } => note_unjudged(stages, &passes, &obstacle, report),
        Onset::Among { passes, obstacle, .. } => {
            let (&last, earlier) = passes.split_last().expect("some pass leaves wrong code");
            let pass = stages.id(last);
            let Some(obstacle) = obstacle else {
                return Failure::showing(Symptom::WrongStage(pass.into()), format!("pass {pass}: {}", failure.reason));
            };
            note_unjudged(stages, earlier, &obstacle, report);
            report.note(&format!("the fault is in one of those passes, or in {pass}"));
        }
    }
    failure
}

/// A pass that turns right code into wrong although the finished code is right, with the reason to give.
fn hidden_fault(stages: &Stages<'_>, is_proved: bool, report: &mut Report) -> Option<(String, String)> {
    let passes: Vec<Position> = stages.ir_passes().chain(stages.machine_passes()).collect();
    let readings: Vec<Reading> = passes.iter().map(|&it| stages.read(it)).collect();
    if !matches!(passes[0], Position::Ir(_)) {
        report.note("not judged after any IR pass: llc does not show them");
    }
    let (mut found, mut start) = (None, 0);
    for run in readings.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b)) {
        let (own, end) = (&passes[start..][..run.len()], start + run.len());
        // Where no stage on one side is right, it is as likely that these are misread.
        let is_enclosed = start > 0 && [start - 1, end].iter().all(|&it| readings.get(it) == Some(&Reading::Right));
        match &run[0] {
            Reading::Right => {}
            Reading::Wrong(reason) if is_enclosed && is_proved && !SETTLERS.contains(&stages.id(passes[end])) => {
                let (pass, mender) = (stages.id(own[0]), stages.id(passes[end]));
                found = found.or(Some((pass.to_owned(), format!("pass {pass}: {reason}; {mender} hides that again"))));
            }
            Reading::Wrong(reason) => {
                note_unjudged(
                    stages,
                    own,
                    &format!("{reason}, but that may be misread: the finished code is right"),
                    report,
                );
            }
            Reading::Unknown(cause) => note_unjudged(stages, own, cause, report),
        }
        start = end;
    }
    found
}
