//! llc's pass, where its machine IR cannot be run or cannot show the fault. No level and no bisection limit is taken to
//! be right: each is checked like any other build.
//!
//! The interpreter speaks first, since it sees a fault where it is made. Bisection only shows which pass is needed,
//! and an IR pass may be needed merely to give a later one the code that it gets wrong.

use wavediff_emulator::Rule;
use wavediff_isa::{Chip, Features};

use super::{Suspect, validity};
use crate::{Specimen, Symptom, Watcher};
use wavediff_check::each_pass::llc::transcript::{Dump, Transcript, essence, messages, with_flags};
use wavediff_check::each_pass::llc::{IrJudge, Poison, Reading};
use wavediff_check::search::DefinedInput;
use wavediff_check::{Compiler, Llc, Verdict};

/// How often the search starts again from the output of a pass that only exposes the fault.
const MAX_RESTARTS: usize = 4;
/// The passes that end instruction selection: SelectionDAG's, and GlobalISel's.
pub(super) const SELECTORS: [&str; 2] = ["amdgpu-isel", "instruction-select"];

/// The passes that answer for a rule of the hardware, whichever earlier pass made the code that needs them.
const KEEPERS: [(Rule, &str); 7] = [
    (Rule::MissingWait, "si-insert-waitcnts"),
    (Rule::UnawaitedAccess, "si-insert-waitcnts"),
    (Rule::StaleVccz, "si-insert-waitcnts"),
    (Rule::MissingWaitState, "post-RA-hazard-rec"),
    (Rule::Hazard, "post-RA-hazard-rec"),
    (Rule::MissingWriteBack, "si-memory-legalizer"),
    (Rule::StaleCacheLine, "si-memory-legalizer"),
];

pub(super) struct PassSearch<'a> {
    llc: &'a Llc,
    /// The same llc, with a memory of its builds.
    compiler: &'a dyn Compiler,
    symptom: &'a Symptom,
    watcher: &'a dyn Watcher,
    pub(super) evidence: Vec<String>,
}

/// The readings of the IR after each of llc's IR passes, in order.
fn interpret<'a>(judge: &IrJudge<'_>, transcript: &'a Transcript) -> Vec<Reading> {
    let mut known = rustc_hash::FxHashMap::default();
    let stages = transcript.stages.iter().take_while(|stage| !stage.is_machine_code);
    let read = |(index, stage): (usize, &'a Dump)| {
        let read = || judge.read(&stage.code, Poison::after(&transcript.stages[..=index]));
        known.entry(&stage.code).or_insert_with(read).clone()
    };
    stages.enumerate().map(read).collect()
}

impl<'a> PassSearch<'a> {
    pub(super) fn new(
        llc: &'a Llc,
        compiler: &'a dyn Compiler,
        symptom: &'a Symptom,
        watcher: &'a dyn Watcher,
    ) -> Self {
        Self { llc, compiler, symptom, watcher, evidence: Vec::new() }
    }

    fn record(&self, specimen: &Specimen) -> Option<Transcript> {
        Transcript::record(&specimen.job(&specimen.options).ok()?, self.llc, self.symptom.is_crash())
    }

    /// `case` is the input on which the code is wrong, if there is any code.
    pub(super) fn find(&mut self, specimen: &Specimen, case: Option<&DefinedInput>) -> Option<Suspect> {
        let mut transcript = self.record(specimen)?;
        if self.symptom.is_crash() {
            return self.crashed(specimen, &transcript);
        }
        if *self.symptom == Symptom::Broken(Rule::IllegalInstruction)
            && let Some(index) = validity::first_illegal(specimen, &transcript, &mut self.evidence)
        {
            return Some(suspect(&transcript, index));
        }
        let (meaning, options) = (&*specimen.meaning(), &specimen.options);
        let (settings, cases) = (options.interpreter_options(), case.map_or(&[][..], std::slice::from_ref));
        let judge = IrJudge { meaning, function: specimen.function, options, settings, cases };
        let mut start = specimen.clone();
        for restart in 0..MAX_RESTARTS {
            let readings = interpret(&judge, &transcript);
            if let Some(index) = self.first_wrong(&readings, &transcript, restart == 0) {
                return Some(suspect(&transcript, index));
            }
            let Some(index) = self.bisect_passes(&start, &transcript) else { break };
            let stage = &transcript.stages[index];
            if is_selection(&transcript, index) {
                break;
            }
            if self.keeper(specimen, &transcript).is_some_and(|keeper| keeper > index) {
                break;
            }
            let with_flags = |code: &str| judge.read(code, Poison::WrongByFlags);
            if readings.get(index) != Some(&Reading::Right) {
                return Some(suspect(&transcript, index));
            }
            if let (Some(Reading::Right), Reading::Wrong(reason)) =
                (transcript.before(index).map(with_flags), with_flags(&stage.code))
            {
                self.evidence.push(format!("A flag that this pass leaves is false: {reason}."));
                return Some(suspect(&transcript, index));
            }
            self.evidence.push(format!("{} leaves right IR, so it only exposes the fault.", stage.id));
            let later = Specimen::read(stage.code.clone(), specimen.name(), &specimen.options).ok();
            let Some(later) = later.filter(|it| self.symptom.shows_in(&it.check(self.compiler))) else { break };
            self.evidence.push("The search goes on from its output.".into());
            (transcript, start) = (self.record(&later)?, later);
        }
        let Some(keeper) = self.keeper(specimen, &transcript) else { return self.selection(&start, &transcript) };
        self.evidence.push("This pass must keep the broken rule, whatever code it is given.".into());
        Some(suspect(&transcript, keeper))
    }

    fn keeper(&self, specimen: &Specimen, transcript: &Transcript) -> Option<usize> {
        let (rule, id) = KEEPERS.into_iter().find(|(rule, _)| *self.symptom == Symptom::Broken(*rule))?;
        // Nearly all hazards of such a chip are about SGPRs, which have a pass of their own in newer releases.
        let chip = Chip::from_name(specimen.options.cpu_of(&specimen.module.functions[specimen.function]));
        let guards_sgprs = chip.is_ok_and(|chip| chip.has_feature(Features::SGPR_READ_HAZARD));
        let last_run = |id: &str| transcript.stages.iter().rposition(|stage| stage.id == id);
        last_run("amdgpu-wait-sgpr-hazards").filter(|_| rule == Rule::Hazard && guards_sgprs).or_else(|| last_run(id))
    }

    /// The stage that turns right IR into wrong. If there is none and this `is_news`, the evidence says how far all is well.
    fn first_wrong(&mut self, readings: &[Reading], transcript: &Transcript, is_news: bool) -> Option<usize> {
        let is_right = |index: &usize| readings[*index] == Reading::Right;
        for (index, reading) in readings.iter().enumerate() {
            if let Reading::Wrong(reason) = reading
                && index.checked_sub(1).is_none_or(|it| is_right(&it))
            {
                self.evidence.push(format!("The IR is right before this pass and wrong after it: {reason}."));
                return Some(index);
            }
        }
        self.evidence.extend(is_news.then(|| match (0..readings.len()).rfind(is_right) {
            Some(last) if last + 1 == readings.len() => {
                "The interpreter finds the IR right after llc's last IR pass.".into()
            }
            Some(last) => format!("The interpreter can follow the IR only up to {}.", transcript.stages[last].id),
            None => "The interpreter cannot follow the IR between llc's passes.".into(),
        }));
        None
    }

    fn crashed(&mut self, specimen: &Specimen, transcript: &Transcript) -> Option<Suspect> {
        let reason = specimen.check(self.compiler).reason.unwrap_or_default();
        let named = reason.split_once("Running pass ").and_then(|(_, rest)| rest.split(['\'', '"']).nth(1));
        if let Some(maker) = validity::behind_crash(specimen, self.llc, transcript, &mut self.evidence) {
            let victim = transcript.unfinished.as_ref().map(|it| &*it.id).or(named).unwrap_or("a later pass");
            self.evidence.extend((victim != maker.pass).then(|| format!("llc then fails in {victim}.")));
            return Some(maker);
        }
        let needed = self.bisect_passes(specimen, transcript);
        let (pass, number, before) = match (&transcript.unfinished, named) {
            (Some(stage), _) => (&*stage.id, stage.number, Some(stage)),
            // llc prints nothing around an analysis or the assembly printer, and names them only in prose.
            (None, Some(name)) => (name, None, transcript.stages.last()),
            (None, None) => return Some(suspect(transcript, needed?)),
        };
        self.evidence.insert(0, "llc starts this pass and never ends it.".into());
        let can_be_skipped = number.is_some() && !SELECTORS.contains(&pass);
        let before = before.map(|stage| essence(&stage.code));
        Some(Suspect { pass: pass.to_owned(), can_be_skipped, before, ..Suspect::default() })
    }

    /// Two neighbours among rising `counts`: the flag of the first gives right code, and that of the second does not.
    /// The last count is known to fail.
    fn bisect(&self, specimen: &Specimen, counts: &[u32], flag: fn(u32) -> String) -> Option<(u32, u32)> {
        let passes = |index: usize| {
            let options = with_flags(&specimen.options, &[&flag(counts[index])]);
            let is_good = || {
                let report = specimen.check_with(self.compiler, &options);
                if self.symptom.is_crash() { report.verdict != Verdict::Crash } else { report.agrees() }
            };
            !self.watcher.is_cancelled() && is_good()
        };
        // Leaving passes out can expose the fault in another way, so a build in the middle may pass although none does.
        let mut bad = counts.len() - 1;
        let mut good = [0, bad / 4, bad / 2].into_iter().find(|&index| index < bad && passes(index))?;
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            *if passes(middle) { &mut good } else { &mut bad } = middle;
        }
        Some((counts[good], counts[bad]))
    }

    /// The stage with which `-opt-bisect-limit` makes the build fail.
    fn bisect_passes(&mut self, specimen: &Specimen, transcript: &Transcript) -> Option<usize> {
        let Some((good, bad)) = self.bisect(specimen, &transcript.limits(), limit_flag) else {
            self.evidence.push("It fails at each bisection limit that was tried, even 0.".into());
            return None;
        };
        let index = transcript.stages.iter().position(|stage| stage.number == Some(bad))?;
        let (good, bad, id) = (limit_flag(good), limit_flag(bad), &transcript.stages[index].id);
        let effect = if is_selection(transcript, index) { "lets instruction selection optimize in" } else { "adds" };
        self.evidence.push(format!("It works with {good} and fails with {bad}, which {effect} {id}."));
        Some(index)
    }

    fn selection(&mut self, specimen: &Specimen, transcript: &Transcript) -> Option<Suspect> {
        let index = transcript.stages.iter().position(|stage| SELECTORS.contains(&&*stage.id))?;
        let first = transcript.stages.iter().position(|stage| stage.is_machine_code)?;
        let mut candidates = Vec::new();
        if !self.name_combine(specimen) {
            let later = (index + 1..transcript.stages.len()).filter(|&it| transcript.stages[it].number.is_none());
            let later = later.filter(|&it| transcript.has_effect(it)).map(|it| &transcript.stages[it]);
            for stage in std::iter::once(&transcript.stages[index]).chain(later) {
                candidates.extend((!candidates.contains(&stage.id)).then(|| stage.id.clone()));
            }
            self.evidence
                .push("That leaves the passes that cannot be skipped, of which selection is the likeliest.".into());
        }
        Some(Suspect {
            is_guess: !candidates.is_empty(),
            candidates,
            before: transcript.before(first).map(essence),
            ..suspect(transcript, index)
        })
    }

    /// Says which DAG combine is at fault, and tells whether one is.
    pub(super) fn name_combine(&mut self, specimen: &Specimen) -> bool {
        let Some((good, bad)) = self.combine(specimen) else { return false };
        let flags = [good, bad].map(combine_flag);
        self.evidence
            .push(format!("The code is wrong from DAG combine {good} on: compare {} with {}.", flags[0], flags[1]));
        true
    }

    /// How many DAG combines it takes to go wrong, where llc counts them.
    fn combine(&self, specimen: &Specimen) -> Option<(u32, u32)> {
        let job = specimen.job(&specimen.options).ok()?;
        let counters = messages(&job, self.llc, &[&combine_flag(1 << 30), "-print-debug-counter"])?;
        let line = counters.lines().find(|line| line.starts_with("dagcombine "))?;
        let total: u32 = line.split(['{', ',']).nth(1)?.parse().ok().filter(|&total| total > 0)?;
        self.bisect(specimen, &(0..=total).collect::<Vec<_>>(), combine_flag)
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

pub(super) fn suspect(transcript: &Transcript, index: usize) -> Suspect {
    let stage = &transcript.stages[index];
    Suspect {
        pass: stage.id.clone(),
        can_be_skipped: stage.number.is_some() && !SELECTORS.contains(&&*stage.id),
        before: transcript.before(index).map(essence),
        after: Some(essence(&stage.code)),
        ..Suspect::default()
    }
}
