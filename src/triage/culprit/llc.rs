//! llc's pass. No level and no bisection limit is taken to be right: each is checked like any other build.
//!
//! The interpreter speaks first, since it sees a fault where it is made. Bisection only shows which pass is needed,
//! and an IR pass may be needed merely to give a later one the code that it gets wrong.

use wavediff_interpreter::{End, Interpreter, Place};
use wavediff_ir::Module;

use super::Suspect;
use super::transcript::{Transcript, essence, messages, read_lowered, with_flags};
use crate::each_pass::refinement;
use crate::execute::Reference;
use crate::search::Case;
use crate::triage::{Specimen, Symptom, Watcher};
use crate::{Llc, Verdict};

/// How often the search starts again from the output of a pass that only exposes the fault.
const MAX_RESTARTS: usize = 4;
/// The passes that end instruction selection: SelectionDAG's, and GlobalISel's.
const SELECTORS: [&str; 2] = ["amdgpu-isel", "instruction-select"];

pub(super) fn find(specimen: &Specimen, llc: &Llc, symptom: &Symptom, watcher: &dyn Watcher) -> Option<Suspect> {
    let mut search = Search { llc, symptom, watcher, evidence: Vec::new() };
    let suspect = search.find(specimen).filter(|_| !watcher.is_cancelled())?;
    Some(Suspect { evidence: search.evidence, ..suspect })
}

struct Search<'a> {
    llc: &'a Llc,
    symptom: &'a Symptom,
    watcher: &'a dyn Watcher,
    evidence: Vec<String>,
}

/// What the interpreter makes of the IR after llc's passes.
enum Reading {
    /// The stage with this index is the first whose IR is wrong, for this reason.
    Wrong(usize, String),
    /// The IR is right up to and including this stage, if any; and whether that is the last IR.
    Right(Option<usize>, bool),
}

impl Search<'_> {
    fn find(&mut self, specimen: &Specimen) -> Option<Suspect> {
        let transcript = Transcript::record(specimen, self.llc);
        if let Symptom::Crash(message) = self.symptom {
            return self.crashed(specimen, message, transcript.as_ref());
        }
        let transcript = transcript?;
        let (cleared, is_all_right) = match self.interpret(specimen, &transcript) {
            Reading::Wrong(index, reason) => {
                self.evidence.push(format!("The IR is right before this pass and wrong after it: {reason}."));
                return Some(suspect(&transcript, index));
            }
            Reading::Right(cleared, is_all_right) => (cleared, is_all_right),
        };
        self.evidence.push(match (is_all_right, cleared) {
            (true, _) => "The interpreter finds the IR right after llc's last IR pass.".into(),
            (false, Some(last)) => {
                format!("The interpreter can follow the IR only up to {}.", transcript.stages[last].id)
            }
            (false, None) => "The interpreter cannot follow the IR between llc's passes.".into(),
        });
        self.bisect_passes(specimen.clone(), transcript, is_all_right)
    }

    fn crashed(&mut self, specimen: &Specimen, message: &str, transcript: Option<&Transcript>) -> Option<Suspect> {
        let limit = transcript.and_then(|it| self.bisect(specimen, it.last_number, limit_flag));
        let reason = specimen.check(self.llc).reason.filter(|_| message.contains("Running pass"));
        let Some(name) = reason.as_deref().and_then(|reason| reason.split('\'').nth(1)) else {
            let index = transcript?.stages.iter().position(|stage| stage.number.is_some() && stage.number == limit)?;
            self.evidence.push("llc gets through when bisection stops just before this pass.".into());
            return Some(suspect(transcript?, index));
        };
        self.evidence.push("llc names this pass as it dies.".into());
        let before =
            transcript.and_then(|it| it.stages.last()).and_then(|last| last.code.split("PLEASE submit").next());
        let can_be_skipped = limit.is_some() && limit == transcript.map(|it| it.last_number);
        Some(Suspect { pass: name.to_owned(), can_be_skipped, before: before.map(essence), ..Suspect::default() })
    }

    fn interpret(&self, specimen: &Specimen, transcript: &Transcript) -> Reading {
        let Some((_, case)) = specimen.failing_run(self.llc) else { return Reading::Right(None, false) };
        let (mut cleared, mut is_right, mut previous) = (None, true, "");
        for (index, stage) in transcript.stages.iter().enumerate().filter(|(_, stage)| !stage.is_machine_code) {
            if std::mem::replace(&mut previous, &stage.code) != stage.code {
                match read_lowered(&stage.code).and_then(|module| judge(specimen, &module, &case)) {
                    Some(Err(reason)) if is_right => return Reading::Wrong(index, reason),
                    verdict => is_right = verdict == Some(Ok(())),
                }
            }
            cleared = if is_right { Some(index) } else { cleared };
        }
        Reading::Right(cleared, is_right && cleared.is_some())
    }

    /// The least count from 1 to `last` whose flag makes the build fail while one less does not, if a count passes.
    fn bisect(&self, specimen: &Specimen, last: u32, flag: fn(u32) -> String) -> Option<u32> {
        let verdict = |count| specimen.check_with(self.llc, &with_flags(&specimen.options, &[&flag(count)])).verdict;
        let passes = |count| match self.symptom {
            Symptom::Crash(_) => verdict(count) != Verdict::Crash,
            _ => verdict(count) == Verdict::Match,
        };
        // Leaving passes out can expose the fault in another way, so a build in the middle may pass although none does.
        let starts = [0, last / 8, last / 4, last / 2].into_iter().take_while(|_| !self.watcher.is_cancelled());
        let (mut good, mut bad) = (starts.into_iter().find(|&count| passes(count))?, last);
        while good + 1 < bad && !self.watcher.is_cancelled() {
            let middle = good.midpoint(bad);
            *if passes(middle) { &mut good } else { &mut bad } = middle;
        }
        Some(bad)
    }

    fn bisect_passes(
        &mut self,
        mut specimen: Specimen,
        mut transcript: Transcript,
        is_ir_right: bool,
    ) -> Option<Suspect> {
        for _ in 0..MAX_RESTARTS {
            let Some(limit) = self.bisect(&specimen, transcript.last_number, limit_flag) else {
                self.evidence.push("No bisection limit that was tried gives right code, not even 0.".into());
                break;
            };
            let index = transcript.stages.iter().position(|stage| stage.number == Some(limit))?;
            let stage = &transcript.stages[index];
            let found =
                format!("The code is right with {} and wrong with {}", limit_flag(limit - 1), limit_flag(limit));
            if is_selection(&transcript, index) {
                self.evidence.push(format!("{found}, which lets instruction selection optimize in {}.", stage.id));
                break;
            }
            if stage.is_machine_code || !is_ir_right {
                self.evidence.push(format!("{found}, which adds this pass."));
                return Some(suspect(&transcript, index));
            }
            self.evidence.push(format!("{} only exposes the fault; the search goes on from its output.", stage.id));
            let later = Specimen::read(stage.code.clone(), specimen.name(), &specimen.options).ok();
            let Some(later) = later.filter(|it| self.symptom.shows_in(&it.check(self.llc))) else { break };
            (transcript, specimen) = (Transcript::record(&later, self.llc)?, later);
        }
        self.selection(&specimen, &transcript)
    }

    fn selection(&mut self, specimen: &Specimen, transcript: &Transcript) -> Option<Suspect> {
        let index = transcript.stages.iter().position(|stage| SELECTORS.contains(&&*stage.id))?;
        let first = transcript.stages.iter().position(|stage| stage.is_machine_code)?;
        match self.combine(specimen) {
            Some(number) => self.evidence.push(format!(
                "The code is wrong from DAG combine {} on: compare {} with {}.",
                number - 1,
                combine_flag(number - 1),
                combine_flag(number)
            )),
            None => self.evidence.push(
                "That leaves the passes that cannot be skipped. Instruction selection is the likeliest of them, but \
                 no run can clear the later ones."
                    .into(),
            ),
        }
        Some(Suspect {
            can_be_skipped: false,
            before: transcript.before(first).map(essence),
            ..suspect(transcript, index)
        })
    }

    /// How many DAG combines it takes to go wrong, where llc counts them.
    fn combine(&self, specimen: &Specimen) -> Option<u32> {
        let counters = messages(specimen, self.llc, &[&combine_flag(1 << 30), "-print-debug-counter"])?;
        let line = counters.lines().find(|line| line.starts_with("dagcombine "))?;
        let total: u32 = line.split(['{', ',']).nth(1)?.parse().ok().filter(|&total| total > 0)?;
        self.bisect(specimen, total, combine_flag)
    }
}

fn limit_flag(count: u32) -> String {
    format!("-opt-bisect-limit={count}")
}

/// The flag that allows the first `count` combines. No range is empty, so none is allowed by one that is never reached.
fn combine_flag(count: u32) -> String {
    match count {
        0 => format!("-debug-counter=dagcombine={}", i32::MAX),
        1 => "-debug-counter=dagcombine=0".into(),
        _ => format!("-debug-counter=dagcombine=0-{}", count - 1),
    }
}

/// Whether a stage is SelectionDAG or a step of GlobalISel, whose combiners may only expose a later step's fault.
fn is_selection(transcript: &Transcript, index: usize) -> bool {
    let mut earlier = transcript.stages[..index].iter().rev().take_while(|stage| stage.is_machine_code);
    transcript.stages[index].is_machine_code && !earlier.any(|stage| SELECTORS.contains(&&*stage.id))
}

fn suspect(transcript: &Transcript, index: usize) -> Suspect {
    let stage = &transcript.stages[index];
    Suspect {
        pass: stage.id.clone(),
        can_be_skipped: stage.number.is_some(),
        evidence: Vec::new(),
        before: transcript.before(index).map(essence),
        after: Some(essence(&stage.code)),
    }
}

/// Whether a module's results refine the specimen's; `None` if the interpreter cannot tell.
///
/// Undefined behaviour proves nothing here: late passes widen loads and branch on poison, as the target allows.
fn judge(specimen: &Specimen, module: &Module, case: &Case) -> Option<Result<(), String>> {
    let entry = module.function_named(specimen.name())?;
    let (function, original) = (&module.functions[entry], &specimen.module.functions[specimen.function]);
    if module.reachable([entry]).unsupported.is_some() || function.params.len() != original.params.len() {
        return None;
    }
    let settings = wavediff_interpreter::Options { exact_approximations: true, ..Default::default() };
    let mut after = Reference::compute(&mut Interpreter::new(module), module, entry, &case.input, settings, None);
    if after.outcome.end != End::Finished {
        return None;
    }
    // Variables go by their number, and lowering LDS renumbers them.
    let mut case = Case { input: case.input.clone(), reference: case.reference.clone() };
    if !module.globals.values().map(|it| &it.name).eq(specimen.module.globals.values().map(|it| &it.name)) {
        for written in [&mut after.written, &mut case.reference.written] {
            written.retain(|run| !matches!(run.place, Place::Variable(_)));
        }
    }
    match refinement::compare(module, function, &case, &after) {
        Ok(0) => None,
        result => Some(result.map(drop)),
    }
}
