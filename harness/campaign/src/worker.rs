//! A worker process: does the tasks that come on standard input, and answers on standard output.
//!
//! It writes nothing in the campaign's folder.

mod diagnosis;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::failures::{Example, Triaged};
use crate::plan::{Plan, Sabotage, Shard};
use crate::results::{Results, gist, shorten};
use crate::sample::sample;
use crate::worker_process::{Description, Reply, Task};
use diagnosis::Known;
use wavediff_cases::{Checked, FollowUp};
use wavediff_check::compilers::FailureKind;
use wavediff_check::options::shell_word;
use wavediff_check::{Binary, Change, Checker, Compiler, Failure, Job, Options, Report, Stage, Verdict};
use wavediff_ir::Module;
use wavediff_triage::{Specimen, Subject, Symptom, Traits, Trigger, Watcher, signature, signature_of_wrong_ir};

/// The least time between two signs of life.
const PULSE: Duration = Duration::from_millis(100);
/// One case in so many is checked whatever it has, so that no ground is given up for good.
const UNAVOIDED_EVERY: u64 = 32;
/// The most memory that a worker of the built-in compiler may take. A case that wants more is a finding.
const MEMORY_LIMIT: u64 = 4 << 30;

/// Works for the campaign that started this process, until that ends.
///
/// # Errors
/// If standard input or output is not a campaign's.
pub fn serve(plan: &Plan) -> Result<()> {
    // An llc would inherit the limit, and one that is built with sanitizers reserves terabytes.
    let limit = getrlimit(Resource::Data);
    if matches!((&plan.subject, &plan.baseline), (Subject::Builtin, None)) && limit.current.is_none() {
        setrlimit(Resource::Data, Rlimit { current: Some(MEMORY_LIMIT), ..limit })?;
    }
    let mut worker = Worker { plan, known: Vec::new(), last_pulse: Mutex::new(Instant::now()) };
    let mut checker = Checker::new();
    say(&Reply::Ready(plan.identity()))?;
    for line in io::stdin().lines() {
        let reply = match serde_json::from_str(&line?).context("this is no task of a campaign")? {
            Task::Learn(entries) => {
                worker.known = entries.into_iter().map(|entry| Known::new(entry, plan)).collect();
                continue;
            }
            Task::Check { shard, positions, avoided } => worker.check(&mut checker, shard, positions, &avoided),
            Task::Retry { shard, position } => {
                let case = plan.recipe.numbered(plan.seed, shard.number(position, plan.block()));
                say(&Reply::Described(Description { text: case.to_string(), build: build_words(&case.options) }))?;
                worker.check(&mut checker, shard, position..position + 1, &[])
            }
            Task::Triage { case, live } => worker.triage(case, &live),
            Task::Explain { case, reduced } => worker.explain(case, &reduced),
            Task::Replay { index } => worker.replay(index),
        };
        say(&reply.unwrap_or_else(|error| Reply::Fatal(format!("{error:#}"))))?;
    }
    Ok(())
}

fn say(reply: &Reply) -> Result<()> {
    Ok(io::stdout().write_all((serde_json::to_string(reply)? + "\n").as_bytes())?)
}

struct Worker<'a> {
    plan: &'a Plan,
    known: Vec<Known>,
    last_pulse: Mutex<Instant>,
}

impl Worker<'_> {
    fn pulse(&self) {
        if let Some(mut last) = self.last_pulse.lock().ok().filter(|last| last.elapsed() >= PULSE) {
            *last = Instant::now();
            // The task's own reply meets the same error.
            let _ = say(&Reply::Alive);
        }
    }

    fn compiler(&self) -> Pulsing<'_> {
        Pulsing { worker: self, subject: &self.plan.subject }
    }

    fn check(&self, checker: &mut Checker, shard: Shard, positions: Range<u64>, avoided: &[usize]) -> Result<Reply> {
        let Plan { recipe, seed, .. } = self.plan;
        let numbers: Vec<u64> = positions.map(|position| shard.number(position, self.plan.block())).collect();
        let (mut results, mut outage) = (Results::default(), Ok(()));
        let baseline = self.plan.baseline.as_ref().map(|subject| Pulsing { worker: self, subject });
        let compilers = (&self.compiler() as &dyn Compiler, baseline.as_ref().map(|it| it as &dyn Compiler));
        let avoided: Vec<&Trigger> = avoided.iter().filter_map(|&index| self.known[index].avoided.as_ref()).collect();
        let is_wanted = |number: u64, module: &Module, entry, options: &Options| {
            avoided.is_empty() || number.is_multiple_of(UNAVOIDED_EVERY) || {
                let traits = Traits::of(module, entry, options);
                !avoided.iter().any(|trigger| trigger.is_in(&traits))
            }
        };
        // Gives the cases on which the compilers differ, unless one of them is a finding already.
        let mut check = |numbers: Range<u64>| {
            let (mut differing, mut has_found) = (Vec::new(), false);
            let passed_over = recipe.compare_each((*seed, numbers), &is_wanted, checker, compilers, &mut |checked| {
                if outage.is_ok() {
                    outage = [&checked.report].into_iter().chain(&checked.baseline).try_for_each(require_llc);
                }
                has_found |= checked.change == Some(Change::Broken);
                differing.extend(
                    matches!(checked.change, Some(Change::StillRight | Change::Fixed)).then_some(checked.number),
                );
                self.record(&mut results, &checked);
                self.pulse();
            });
            results.avoided += passed_over;
            (!has_found).then_some(differing)
        };
        for run in numbers.chunk_by(|a, b| a + 1 == *b) {
            let differing = check(run[0]..run[0] + run.len() as u64).unwrap_or_default();
            FollowUp::all(&differing, run.len()).all(|batch| check(batch.numbers()).is_some());
        }
        outage?;
        let text = |example: &Example| (example.case, recipe.numbered(*seed, example.case).to_string());
        let texts: BTreeMap<u64, String> = results.examples().map(text).collect();
        Ok(Reply::Checked { results, texts })
    }

    fn record(&self, results: &mut Results, checked: &Checked<'_>) {
        let &Checked { number, module, entry, options, build, ref report, .. } = checked;
        let planted = self.plan.sabotage.iter().filter(|it| cfg!(feature = "planted-faults") && it.0 == number);
        planted.for_each(|&(_, sabotage)| break_down(sabotage));

        if let Some(change) = checked.change {
            *results.changes.entry(change).or_default() += 1;
            match (change, &checked.baseline) {
                (Change::Fixed, Some(baseline)) => results.add_mended(number, baseline),
                (Change::Broken | Change::NoLongerJudged | Change::StillRight, _) => {}
                (Change::Unjudged, _) if !report.verdict.is_finding() && !report.agrees() => {}
                _ => return,
            }
        }
        let reason = shorten(report.reason.as_deref().unwrap_or_default());
        let example = |verdict, triaged| Example {
            case: number,
            verdict,
            reason: reason.clone(),
            build: build_words(options),
            triaged,
        };
        if report.verdict.is_finding() {
            let subject = &self.plan.subject;
            let alone =
                Symptom::WrongIr.shows_in(report).then(|| Specimen::print(module, entry, options, subject.dialect()));
            let signature = alone
                .and_then(|specimen| signature_of_wrong_ir(&specimen.ok()?, subject))
                .unwrap_or_else(|| signature(module, entry, options, build, report));
            results.add_failing(signature, example(report.verdict, None), self.plan.examples);
        } else if report.failure_kind == Some(FailureKind::Panic) {
            let trouble = Some("Not reduced: the fault is in wavediff, and not in the compiler.".to_owned());
            let triaged = Triaged { cause: gist(&reason), trouble, ..Triaged::default() };
            results.add_failing(gist(&reason), example(Verdict::Crash, Some(triaged)), self.plan.examples);
        } else {
            results.add_passing(number, report);
            let is_sampled =
                report.verdict == Verdict::Match && number.checked_rem(self.plan.coverage_every) == Some(0);
            let build = build.filter(|_| is_sampled);
            let coverage = build.and_then(|build| sample(module, entry, options, build, &self.plan.subject));
            results.coverage.add(coverage.unwrap_or_default());
        }
    }
}

/// A compiler, with a sign of life before each run.
struct Pulsing<'a> {
    worker: &'a Worker<'a>,
    subject: &'a Subject,
}

impl Compiler for Pulsing<'_> {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        self.worker.pulse();
        self.subject.compiler().compile(job)
    }

    fn stages(&self, job: &Job<'_>, show: &mut dyn FnMut(Stage<'_>)) -> Result<(), Failure> {
        self.subject.compiler().stages(job, show)
    }

    fn batch_size(&self) -> usize {
        self.subject.compiler().batch_size()
    }
}

impl Watcher for Worker<'_> {
    fn stage(&self, _name: &str) {
        self.pulse();
    }

    fn is_cancelled(&self) -> bool {
        self.pulse();
        false
    }
}

/// Fails if llc could not even be started, as on a full disk. Counting such a case would use it up unchecked.
fn require_llc(report: &Report) -> Result<()> {
    match &report.reason {
        Some(reason) if report.failure_kind == Some(FailureKind::Outage) => bail!("{reason}"),
        _ => Ok(()),
    }
}

/// The chip, the wave size, the level and llc's flags.
fn build_words(options: &Options) -> String {
    let level = format!("-O{}", options.level.unwrap_or_default() as u8);
    let wave_size = options.wave_size.map(|size| format!("wave{}", size.lanes()));
    let words = options.mcpu.iter().chain(&wave_size).chain([&level]).chain(&options.llc_args);
    words.map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}

fn break_down(sabotage: Sabotage) {
    fn descend(depth: u64) -> u64 {
        let frame = std::hint::black_box([depth; 64]);
        if frame[0] == u64::MAX { 0 } else { descend(depth + 1) + frame[1] }
    }
    match sabotage {
        Sabotage::Hang => std::thread::sleep(Duration::MAX),
        Sabotage::Panic => panic!("a planted panic"),
        Sabotage::Overflow => _ = std::hint::black_box(descend(0)),
        Sabotage::Abort => std::process::abort(),
        Sabotage::Hoard => drop(std::hint::black_box(Vec::<u8>::with_capacity(MEMORY_LIMIT as usize))),
    }
}
