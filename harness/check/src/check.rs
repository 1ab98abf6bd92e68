//! The loop for one function: find a defined input, run the machine code on it, compare, and confirm what differs.

mod contraction;
mod evidence;
mod gaps;
mod lane_order;
mod loss;
mod middle_end;
mod order;
mod promises;
mod scratch;
mod stages;
mod trial;

use wavediff_emulator::{Emulator, Rule};
use wavediff_interpreter::End;
use wavediff_interpreter::Site;
use wavediff_ir::{FunctionId, Module};
use wavediff_isa::{Chip, WaveSize};

use self::contraction::{Contraction, Explanation};
use self::evidence::Evidence;
use self::middle_end::MiddleEnd;
use self::order::Reordering;
pub(crate) use self::promises::Doubts;
pub(crate) use self::stages::Examiner;
pub use self::stages::shows_in_stages;
use self::trial::{Cause, Trial};
use crate::compare::Judgement;
use crate::compilers::catch_panic;
use crate::each_pass::check_each_pass;
use crate::execute::Entry;
use crate::invent::Inventor;
use crate::search::{DefinedInput, Search};
use crate::{Build, Builtin, Compiler, Failure, Job, Options, Report, Source, Symptom, Verdict};

/// One function to check.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) source: Source<'a>,
    /// The module [as the options mean it](Options::meaning_of).
    pub(crate) meaning: &'a Module,
    pub(crate) function: FunctionId,
    pub(crate) compiler: &'a dyn Compiler,
    pub(crate) options: &'a Options,
}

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

    /// Compiles one function and judges the code. A mismatch that may rest on a promise which wavediff cannot check is
    /// confirmed on a build without it.
    pub fn check(
        &mut self,
        source: Source<'_>,
        function: FunctionId,
        compiler: &dyn Compiler,
        options: &Options,
    ) -> Report {
        let build = Job::new(source, &[function], options).and_then(|job| job.build(compiler));
        let meaning = &options.meaning_of(source.module);
        self.answer(Request { source, meaning, function, compiler, options }, build.as_ref())
    }

    /// Judges one function of a build, or reports why there is no build. Under [`Options::each_pass`], the passes are
    /// those of the built-in compiler. With no compiler to ask, a mismatch is not confirmed: a note names the promises.
    pub fn judge(
        &mut self,
        module: &Module,
        function: FunctionId,
        build: Result<&Build, &Failure>,
        options: &Options,
    ) -> Report {
        let (source, meaning) = (Source::generated(module), &options.meaning_of(module));
        let mut report = self.judge_build(Request { source, meaning, function, compiler: &Builtin, options }, build);
        report.note_doubts();
        report
    }

    /// Judges the compiler's build, and confirms a mismatch.
    pub(crate) fn answer(&mut self, request: Request<'_>, build: Result<&Build, &Failure>) -> Report {
        let report = self.judge_build(request, build);
        self.confirm(report, request, build.ok())
    }

    fn judge_build(&mut self, request: Request<'_>, build: Result<&Build, &Failure>) -> Report {
        let Request { meaning: module, function, options, .. } = request;
        let mut report = Report::new(&module.functions[function].name);
        let own = module.functions[function].attributes.target_cpu.as_deref();
        report.notes.extend(own.and_then(|own| chip_conflict(own, build.ok().map(|build| build.chip()), options)));
        let result = catch_panic(Verdict::Unsupported, "wavediff itself", || {
            let llc = request.compiler.as_llc().filter(|_| options.each_pass);
            if options.each_pass && llc.is_none() {
                judge_passes(request, &mut report)?;
            }
            let entry = Entry::find(module, function, build.map_err(Failure::clone)?)?;
            (report.instructions, report.vgprs) = (Some(entry.instructions), Some(entry.vgprs));
            let lanes = entry.target().wave_size.lanes();
            report.wave_size = Some(lanes);
            if let Some(chosen) = options.wave_size.map(WaveSize::lanes).filter(|&chosen| chosen != lanes) {
                report.note(&format!("the code is for waves of {lanes}, and not for --wave-size {chosen}"));
            }
            report.notes.extend(entry.doubt().map(str::to_owned));
            let verdict = self.run_all(request, &entry, &mut report);
            let Some(llc) = llc else { return verdict };
            stages::judge_stages(request, (llc, &entry), verdict, &mut report)
        });
        report.executed = report.executed.map(|total| total / u64::from(report.runs));
        if let Err(failure) = result {
            report.fail(failure);
        }
        report
    }

    fn run_all(&mut self, request: Request<'_>, entry: &Entry<'_>, report: &mut Report) -> Result<(), Failure> {
        let Request { meaning: module, function, options, .. } = request;
        let mut search = Search::for_entry(module, function, entry, options)?;
        let mut evidence = Evidence::new(module, function, search.settings);
        let runs = self.run_each(request, entry, &mut search, &mut evidence, report);
        evidence.add_setbacks(&search.setbacks);
        let standing = evidence.weigh(&search.setbacks, report);
        runs?;
        for gap in &search.setbacks.gaps {
            if !matches!(*gap, End::Gap(_, line) if gaps::is_aside(module, function, line, &evidence.blocks)) {
                return Err(Failure::new(Verdict::Unsupported, gap));
            }
            report.note(&format!("runs are left out that reach what is unsupported: {gap}"));
        }
        let Some(reason) = evidence.objection(&standing, &search.setbacks) else { return Ok(()) };
        report.is_partial = report.compared_bytes > 0;
        Err(Failure::new(
            if search.setbacks.gaps.is_empty() { Verdict::Inconclusive } else { Verdict::Unsupported },
            reason,
        ))
    }

    /// Judges each input that the search finds, up to the first on which the code is wrong.
    fn run_each(
        &mut self,
        request: Request<'_>,
        entry: &Entry<'_>,
        search: &mut Search<'_>,
        evidence: &mut Evidence<'_>,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let Request { meaning: module, function, options, .. } = request;
        let contraction = Contraction::new(module, function, (entry.build, options), search.settings);
        let optimized = entry.build.optimized.as_deref().map(|it| options.meaning_of(it));
        let mut middle_end = optimized.as_deref().map(|it| MiddleEnd::new((module, function), it, search.settings));
        let (mut unjudged, mut has_noted_barrier) = (None, false);
        while let Some(case) = search.next() {
            let (mut case, emulator) = match case {
                // The search found nothing to compare, and the evidence says why.
                Err(failure) if report.runs == 0 && search.is_set_back(&failure) => break,
                case => (case?, &mut self.emulator),
            };
            middle_end.iter_mut().try_for_each(|it| it.judge(&case, report))?;
            let (executed, mut judgement) = Trial::new(emulator, entry, &case, options).judge()?;
            let contraction = contraction.as_ref().filter(|_| judgement.has_wrong_result());
            if let Some(contraction) = contraction {
                let difference = judgement.difference(module, entry.function, &case.input);
                let rejudge = |case: &DefinedInput| Ok(Trial::new(emulator, entry, case, options).judge()?.1);
                match contraction.explain(&mut case, &mut judgement, rejudge)? {
                    Explanation::Explains => report.note(contraction.note()),
                    Explanation::CannotTell => {
                        unjudged = unjudged.or(difference.map(|it| contraction.cannot_tell(&it)))
                    }
                    Explanation::Fails => {}
                }
            }
            if !judgement.agrees() && case.reference.outcome.concurrency.order_matters {
                let (module, settings) = (contraction.map_or(module, Contraction::module), search.settings);
                let mut runs = Reordering {
                    emulator,
                    entry,
                    module,
                    function,
                    settings,
                    options,
                    case: &case,
                    reverses_races: false,
                };
                match runs.explain(&judgement.symptom())? {
                    order::Explanation::Explains(other) => {
                        case = other.map_or(case, |other| *other);
                        judgement = Trial::new(emulator, entry, &case, options).judge_in_order()?.1;
                    }
                    order::Explanation::Fails(Some(other)) => {
                        case = *other;
                        judgement = Trial::new(emulator, entry, &case, options).judge()?.1;
                    }
                    order::Explanation::Fails(None) => {}
                    order::Explanation::CannotTell(why) => {
                        let what = judgement.describe(module, entry.function, &case.input);
                        unjudged = unjudged.or(Some(Failure::new(Verdict::Inconclusive, format!("{what}; but {why}"))));
                        judgement = judgement.abandoned();
                    }
                }
            }
            add_run(report, &case, executed, &judgement);
            case.reference.overruns.iter().for_each(|overrun| report.note(&overrun.note(module, entry.function)));
            evidence.add_run(&case, &judgement, contraction.is_some_and(|it| it.fuses));
            let unfenced = case.reference.outcome.concurrency.unfenced.as_ref();
            if !judgement.agrees() {
                return Err(accuse(request, entry, (&case, &judgement), emulator, report));
            } else if let Some(site) = unfenced.filter(|_| !std::mem::replace(&mut has_noted_barrier, true)) {
                report.note(&format!("{}; the results agree all the same", unfenced_race(site)));
            }
        }
        unjudged.map_or(Ok(()), Err)
    }
}

fn unfenced_race(site: &Site) -> String {
    format!(
        "data race at {site}: a barrier orders it after another access, but has no fences for that memory and scope"
    )
}

/// The verdict for a run that disagrees.
fn accuse(
    Request { meaning: module, function, options, .. }: Request<'_>,
    entry: &Entry<'_>,
    (case, judgement): (&DefinedInput, &Judgement),
    emulator: &mut Emulator,
    report: &mut Report,
) -> Failure {
    let (mut symptom, what) = (judgement.symptom(), judgement.describe(module, entry.function, &case.input));
    if let Some(site) =
        case.reference.outcome.concurrency.unfenced.as_ref().filter(|_| !symptom.is_wrong_on_any_input())
    {
        return Failure::new(Verdict::Undefined, format!("{}; and the results differ: {what}", unfenced_race(site)));
    }
    report.difference = judgement.difference(module, entry.function, &case.input).filter(|_| judgement.fault.is_none());
    report.doubts = Doubts::of(module, function, case, &symptom);
    let Some(cause) = Trial::new(emulator, entry, case, options).cause() else {
        return Failure::showing(symptom, what);
    };
    let reason = format!("{what}; {cause}");
    if let Cause::Fault(fault) = cause
        && fault.rule.is_about_order()
    {
        // Stored findings know a race on LDS by what it leads to.
        symptom = if fault.rule == Rule::LdsRace { symptom } else { Symptom::Broken(fault.rule) };
        report.race = Some(fault);
    }
    Failure::showing(symptom, reason)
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

/// Why a search that has ended found nothing to compare.
pub(crate) fn why_nothing_was_found(module: &Module, function: FunctionId, search: &Search<'_>) -> Option<String> {
    let mut evidence = Evidence::new(module, function, search.settings);
    evidence.add_setbacks(&search.setbacks);
    evidence.objection(&evidence.weigh(&search.setbacks, &mut Report::new("")), &search.setbacks)
}

impl<'a> Search<'a> {
    /// Whether it failed for tries that were given up on, or whose results are too open.
    pub(crate) fn is_set_back(&self, failure: &Failure) -> bool {
        failure.verdict == Verdict::Inconclusive && !self.setbacks.kept.is_empty()
    }

    /// A search for inputs that suit this code.
    pub fn for_entry(
        module: &'a Module,
        function: FunctionId,
        entry: &Entry<'_>,
        options: &'a Options,
    ) -> Result<Self, Failure> {
        let inventor = Inventor::new(module, function, options, entry.target(), entry.static_lds())?;
        let mut search = Self::new(module, function, options, inventor.within(entry.group_limits())?);
        search.settings.code_object_version = entry.build.code_object_version;
        Ok(search)
    }
}

fn judge_passes(request: Request<'_>, report: &mut Report) -> Result<(), Failure> {
    let passes = check_each_pass(request.source, request.function, request.compiler, request.options)?;
    report.notes.extend(passes.unjudged.iter().map(|(pass, cause)| format!("not judged after {pass}: {cause}")));
    passes.culprit.map_or(Ok(()), |culprit| Err(Failure::showing(Symptom::WrongStage(culprit.pass.clone()), culprit)))
}

fn add_run(report: &mut Report, case: &DefinedInput, executed: u64, judgement: &Judgement) {
    report.runs += 1;
    *report.executed.get_or_insert(0) += executed;
    let bytes = judgement.results.total();
    report.compared_bytes += bytes.judged;
    report.left_out_bytes += bytes.stored - bytes.judged;
    if judgement.rests_on_approximation {
        report.note("some results are left out that are right only if approximate instructions err in their favour");
    }
    let (total, counts) = (&mut report.counts, case.reference.outcome.counts);
    total.steps += counts.steps;
    total.lane_steps += counts.lane_steps;
    total.divergent_branches += counts.divergent_branches;
    total.back_edges += counts.back_edges;
}
