//! The loop for one function: find a defined input, run the machine code on it, compare, and confirm what differs.

use wavediff_emulator::{Approximation, Emulator, End, Garbage, Outcome, Rule, blame_garbage};
use wavediff_ir::{FunctionId, Module};
use wavediff_isa::Chip;

use crate::compare::Judgement;
use crate::compilers::catch_panic;
use crate::execute::{Entry, Machine, Variation};
use crate::invent::Inventor;
use crate::search::{Case, Search};
use crate::{Build, Compiler, Failure, Job, Options, Report, Source, Verdict, check_each_pass};

/// Gives functions their verdicts. Keep one for each thread: it reuses its allocations.
#[derive(Default)]
pub struct Checker {
    emulator: Emulator,
}

impl Checker {
    /// A checker that has run nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles one function and judges the code.
    pub fn check(
        &mut self,
        source: Source<'_>,
        function: FunctionId,
        compiler: &dyn Compiler,
        options: &Options,
    ) -> Report {
        let build = Job::new(source, &[function], options).and_then(|job| job.build(compiler));
        self.judge(source.module, function, build.as_ref(), options)
    }

    /// Judges one function of a build, or reports why there is no build.
    pub fn judge(
        &mut self,
        module: &Module,
        function: FunctionId,
        build: Result<&Build, &Failure>,
        options: &Options,
    ) -> Report {
        let mut report = Report::new(&module.functions[function].name);
        let own = module.functions[function].attributes.target_cpu.as_deref();
        report.notes.extend(own.and_then(|own| chip_conflict(own, build.ok().map(|build| build.chip), options)));
        let result = catch_panic(Verdict::Unsupported, "wavediff itself", || {
            if options.each_pass {
                judge_passes(module, function, options, &mut report)?;
            }
            let module = &*options.as_llc_reads(module);
            let entry = Entry::find(module, function, build.map_err(Failure::clone)?)?;
            (report.instructions, report.vgprs) = (Some(entry.instructions), Some(entry.vgprs));
            self.run_all(module, function, &entry, options, &mut report)
        });
        report.executed = report.executed.map(|total| total / u64::from(report.runs));
        if let Err(failure) = result {
            report.fail(failure);
        }
        report
    }

    fn run_all(
        &mut self,
        module: &Module,
        function: FunctionId,
        entry: &Entry<'_>,
        options: &Options,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let mut search = Search::for_entry(module, function, entry, options)?;
        for case in &mut search {
            let case = case?;
            let (emulator, steps) = (&mut self.emulator, options.steps);
            let mut trial = Trial { emulator, entry, case: &case, steps, has_raced: false, reverses_races: false };
            let (executed, judgement) = trial.judge()?;
            add_run(report, &case, executed, &judgement);
            if !judgement.agrees() {
                report.difference =
                    judgement.difference(module, entry.function, &case.input).filter(|_| judgement.fault.is_none());
                let what = judgement.fault.clone().or(report.difference.as_ref().map(ToString::to_string));
                let reason: Vec<String> = what.into_iter().chain(trial.cause()).collect();
                return Err(Failure::new(Verdict::Mismatch, reason.join("; ")));
            }
        }
        report.notes.extend(search.crowd_trouble.map(|trouble| format!("only one lane ran; with all, {trouble}")));
        match report.compared_bytes {
            0 => Err(Failure::new(Verdict::Inconclusive, "nothing to compare: no result of the IR can be judged")),
            _ => Ok(()),
        }
    }
}

/// What to say if a function's `target-cpu` is not both the chosen chip and the one that its code is judged on.
fn chip_conflict(own: &str, built: Option<Chip>, options: &Options) -> Option<String> {
    let is_own = |chip: Chip| Chip::from_name(own).is_ok_and(|own| own == chip);
    match (options.mcpu.as_ref().filter(|&chosen| chosen != own), built) {
        (Some(chosen), Some(built)) if is_own(built) && Chip::from_name(chosen).is_ok_and(|chosen| chosen != built) => {
            Some(format!("the code is for the function's target-cpu, {own}, and not for --mcpu {chosen}"))
        }
        (Some(chosen), _) => {
            Some(format!("--mcpu {chosen} replaces the function's target-cpu, {own}, and its target-features"))
        }
        (None, Some(built)) if !is_own(built) => {
            Some(format!("the code is for {built}, and not for the function's target-cpu, {own}"))
        }
        (None, _) => None,
    }
}

impl<'a> Search<'a> {
    /// A search for inputs that suit this code.
    pub(crate) fn for_entry(
        module: &'a Module,
        function: FunctionId,
        entry: &Entry<'_>,
        options: &'a Options,
    ) -> Result<Self, Failure> {
        let inventor = Inventor::new(module, function, options, entry.build.chip, entry.static_lds())?;
        let mut search = Self::new(module, function, options, inventor);
        search.settings.code_object_version = entry.build.code_object_version;
        Ok(search)
    }
}

fn judge_passes(module: &Module, function: FunctionId, options: &Options, report: &mut Report) -> Result<(), Failure> {
    let passes = check_each_pass(module, function, options)?;
    report.notes.extend(passes.unjudged.iter().map(|(pass, cause)| format!("not judged after {pass}: {cause}")));
    passes.culprit.map_or(Ok(()), |culprit| Err(Failure::new(Verdict::Mismatch, culprit)))
}

fn add_run(report: &mut Report, case: &Case, executed: u64, judgement: &Judgement) {
    report.runs += 1;
    *report.executed.get_or_insert(0) += executed;
    report.compared_bytes += judgement.compared_bytes;
    report.left_out_bytes += judgement.left_out_bytes;
    const DOUBT: &str = "some results are left out that are right only if approximate instructions err in their favour";
    if judgement.rests_on_approximation && !report.notes.iter().any(|note| note == DOUBT) {
        report.notes.push(DOUBT.into());
    }
    let (total, counts) = (&mut report.counts, case.reference.outcome.counts);
    total.steps += counts.steps;
    total.lane_steps += counts.lane_steps;
    total.divergent_branches += counts.divergent_branches;
    total.back_edges += counts.back_edges;
}

/// The runs of the machine on one input.
struct Trial<'a> {
    emulator: &'a mut Emulator,
    entry: &'a Entry<'a>,
    case: &'a Case,
    steps: Option<u64>,
    /// Whether waves race on LDS, and whether the judgement is that of the races reversed.
    has_raced: bool,
    reverses_races: bool,
}

impl Trial<'_> {
    fn seed(&self) -> u64 {
        self.case.input.contents.values.seed
    }

    fn run(&mut self, variation: Variation) -> (Outcome, Judgement) {
        let mut machine = Machine::run(self.emulator, self.entry, &self.case.input, variation, self.steps);
        let judgement = Judgement::new(&mut machine, self.entry, self.case);
        (machine.outcome, judgement)
    }

    fn usual(&self) -> Variation {
        Variation { reverses_races: self.reverses_races, ..Variation::seeded(self.seed()) }
    }

    /// The instructions run, and the judgement. Where waves race, the code must be right either way round.
    fn judge(&mut self) -> Result<(u64, Judgement), Failure> {
        let first = self.judge_in_order();
        if !self.has_raced || first.as_ref().is_ok_and(|(_, judgement)| !judgement.agrees()) {
            return first;
        }
        self.reverses_races = true;
        let (executed, reversed) = self.judge_in_order()?;
        if reversed.agrees() { first } else { Ok((executed, reversed)) }
    }

    /// The same for one order of the waves, once the other results of approximate instructions are considered.
    fn judge_in_order(&mut self) -> Result<(u64, Judgement), Failure> {
        let usual = self.usual();
        let (outcome, mut judgement) = self.run(usual);
        self.has_raced |= self.emulator.has_raced();
        match outcome.end {
            End::Unsupported(_) => return Err(Failure::new(Verdict::Unsupported, outcome.end)),
            End::Finished | End::Fault(_) | End::Trap(_) => {}
            _ => return Err(Failure::new(Verdict::Inconclusive, outcome.end)),
        }
        let must_tolerate = self.entry.build.tolerates_approximation;
        for approximation in [Approximation::Low, Approximation::High] {
            if !outcome.approximate || judgement.agrees() != must_tolerate {
                break;
            }
            let (_, other) = self.run(Variation { approximation, ..usual });
            if !must_tolerate {
                judgement.keep_common(&other);
            } else if !other.agrees() {
                judgement = other;
            }
        }
        Ok((outcome.executed, judgement))
    }

    /// What a wrong result depends on, other than the input.
    fn cause(&mut self) -> Option<String> {
        let usual = self.usual();
        let (outcome, judgement) = self.run(usual);
        if judgement.agrees() {
            return Some("only under some of the results that approximate instructions may give".into());
        }
        let seeds = [self.seed(), !self.seed()];
        let probed = Variation { reverses_races: self.has_raced, ..usual };
        if let Some(fault) = blame_garbage(seeds, |garbage| self.run(Variation { garbage, ..probed })) {
            // A rule that is broken whatever the garbage speaks for itself.
            let reverses_races = usual.reverses_races != (fault.rule == Rule::LdsRace);
            let other = self.run(Variation { garbage: Garbage::seeded(seeds[1]), reverses_races, ..usual }).0;
            return (outcome.end == End::Finished || other.end != outcome.end).then(|| fault.to_string());
        }
        let clean = self.run(Variation { padding: None, ..usual }).1;
        clean.agrees().then(|| "the code relies on bits of an argument that the calling convention leaves open".into())
    }
}
