//! The rows that set the speed of one part beside another program's, on the same work with the same result.

use std::ops::Range;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use wavediff::fuzzing::Recipe;
use wavediff::ir::Dialect;
use wavediff::{Binary, Builtin, Checker, Compiler, Failure, Job, Llc, Verdict};
use wavediff_benches::loops::{Body, Compiled, Loop};
use wavediff_benches::programs::{self, BATCH, SEED};
use wavediff_emulator::{Emulator, LANES};

use crate::row::{Bound, Row, rounded};
use crate::{Bench, measure};

/// The instructions in one round of a loop: three PHIs, the body, and three that count.
const ROUND_INSTRUCTIONS: f64 = 15.0;

/// One case in a hundred takes a seventh of all the time, so a few hundred would give a chance figure.
const CASES: usize = 5 * BATCH;
/// How often each side goes through them.
const PASSES: usize = 3;
/// The cases in one run of llc.
const RUN_LENGTH: usize = 25;

fn millions(count: f64, seconds: f64, what: &str) -> String {
    format!("{} million {what} a second", rounded(count / seconds / 1e6))
}

fn each(seconds: f64, count: usize, what: &str) -> String {
    format!("{} ms a {what}", rounded(seconds * 1e3 / count as f64))
}

/// For each loop, gfx900 beside native code, and the slowest chip in wave32 beside gfx900.
pub(crate) fn emulator(bench: &Bench) -> Result<Vec<Row>> {
    const ROUNDS: u32 = 30_000;
    const COPIES: u32 = 4;
    const CHIPS: [&str; 4] = ["gfx900", "gfx1030", "gfx1100", "gfx1201"];
    let rate = |seconds| millions(f64::from(ROUNDS) * LANES as f64, seconds, "lane-rounds");
    let mut rows = Vec::new();
    for (body, name) in Body::ALL {
        let (mut times, mut native) = ([f64::MAX; CHIPS.len()], f64::MAX);
        // About one copy in twelve is up to 60% slower for as long as it lives, so each side gets several.
        let mut copies = Vec::new();
        for _ in 0..COPIES {
            for (side, chip) in CHIPS.iter().enumerate() {
                let (code, mut emulator) = (Compiled::new(body, &bench.llc, chip)?, Emulator::new());
                ensure!(
                    code.emulate(ROUNDS, &mut emulator)? == body.native(ROUNDS),
                    "{chip} gets the {name} loop wrong"
                );
                copies.push((side, code, emulator));
            }
        }
        // The sides take turns of about the same length, so that all meet the machine in the same state.
        for _ in 0..25 {
            for (side, code, emulator) in &mut copies {
                times[*side] = times[*side].min(measure::work(1, || code.emulate(ROUNDS, emulator))?.0);
            }
            native = native.min(measure::work(COPIES, || Ok(body.native(5 * ROUNDS)))?.0 / 5.0);
        }
        let slowest = (2..CHIPS.len()).fold(1, |worst, next| if times[next] > times[worst] { next } else { worst });
        rows.push(Row {
            what: format!("emulator, {name} loop"),
            measured: rate(times[0]),
            beside: format!("native SIMD: {}", rate(native)),
            figure: times[0] / native,
            unit: "× the time",
            bound: Bound::AtMost(match body {
                Body::Integer => 7.0,
                Body::Float => 9.0,
                Body::Wide => 8.0,
            }),
        });
        rows.push(Row {
            what: "the same in wave32, on the slowest chip".into(),
            measured: format!("{}: {}", CHIPS[slowest], rate(times[slowest])),
            beside: format!("{}: {}", CHIPS[0], rate(times[0])),
            figure: times[0] / times[slowest],
            unit: "× as fast",
            bound: Bound::AtLeast(0.6),
        });
    }
    Ok(rows)
}

pub(crate) fn interpreter(bench: &Bench) -> Result<Row> {
    const ROUNDS: u32 = 100_000;
    let program = Loop::new(Body::Integer, ROUNDS)?;
    let (ours, results) = measure::work(7, || program.interpret())?;
    ensure!(results == Body::Integer.native(ROUNDS), "the interpreter and the native code disagree");
    let lli = |rounds: u32| -> Result<f64> {
        let (first, last) = (Body::Integer.inputs()[0], Body::Integer.native(rounds)[0]);
        let main = format!(
            "define i32 @main() {{
  %result = call i32 @spin(i32 {first})
  %wrong = icmp ne i32 %result, {last}
  %status = zext i1 %wrong to i32
  ret i32 %status
}}"
        );
        let file = bench.write("spin.ll", &(Body::Integer.text(rounds) + &main))?;
        let mut command = std::process::Command::new(&bench.lli);
        Ok(measure::process(command.arg("-force-interpreter").arg(file), 5)?.cpu_seconds)
    };
    // The time that lli takes to start does not count against it.
    let theirs = (lli(3 * ROUNDS + 1)? - lli(1)?) / 3.0;
    let operations = f64::from(ROUNDS) * ROUND_INSTRUCTIONS;
    Ok(Row {
        what: "interpreter, integer loop".into(),
        measured: millions(operations * LANES as f64, ours, "lane-operations"),
        beside: format!("`lli -force-interpreter`: {}", millions(operations, theirs, "operations")),
        figure: theirs * LANES as f64 / ours,
        unit: "× as fast",
        bound: Bound::AtLeast(50.0),
    })
}

/// Each side is one process, which reads the text and writes the object.
pub(crate) fn compiler(bench: &Bench) -> Result<Row> {
    let file = bench.write("kernels.ll", &programs::kernels().display(Dialect::default()).to_string())?;
    let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
    for _ in 0..5 {
        ours = ours.min(measure::process(&mut bench.compile(&file), 3)?.cpu_seconds);
        theirs = theirs.min(measure::process(&mut bench.compile_with_llc(&file), 1)?.cpu_seconds);
    }
    Ok(Row {
        what: format!("compiler, {BATCH} kernels of about 100 instructions"),
        measured: each(ours, BATCH, "kernel"),
        beside: format!("`llc -O2`: {}", each(theirs, BATCH, "kernel")),
        figure: theirs / ours,
        unit: "× as fast",
        bound: Bound::AtLeast(14.0),
    })
}

/// An llc that notes the functions and the CPU time of each run that succeeds.
struct TimedLlc<'a> {
    bench: &'a Bench,
    dialect: Dialect,
    runs: Mutex<Vec<(usize, f64)>>,
}

impl Compiler for TimedLlc<'_> {
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure> {
        let run = || -> Result<Binary> {
            let module = job.source.module.extract(&job.source.module.reachable(job.roots.iter().copied()));
            let file = self.bench.write("cases.ll", &module.display(self.dialect).to_string())?;
            let usage = measure::process(&mut self.bench.compile_with_llc(&file), 1)?;
            self.runs.lock().expect("no run panics").push((job.roots.len(), usage.cpu_seconds));
            Ok(Binary::new(std::fs::read(file.with_extension("llc.o"))?))
        };
        run().map_err(|error| Failure::new(Verdict::Crash, error))
    }

    fn batch_size(&self) -> usize {
        RUN_LENGTH
    }
}

fn check_all(recipe: &Recipe, numbers: Range<u64>, checker: &mut Checker) -> Result<()> {
    let mut finding = None;
    recipe.check_each(SEED, numbers, checker, &Builtin, &mut |checked| {
        if checked.is_finding() {
            finding.get_or_insert_with(|| format!("case {}: {}", checked.number, checked.report));
        }
    });
    finding.map_or(Ok(()), |finding| bail!(finding))
}

pub(crate) fn case(bench: &Bench) -> Result<Row> {
    let llc = Llc::find(&bench.llc, Duration::from_secs(60))?;
    let (recipe, mut checker, mut ours) = (programs::cases(&llc), Checker::new(), 0.0);
    let timed = TimedLlc { bench, dialect: Dialect::llvm(llc.version()), runs: Mutex::default() };
    // The sides take turns and all their time counts, since the least of a few tries would favour the shorter turn.
    for first in (0..CASES as u64).step_by(BATCH).cycle().take(PASSES * CASES / BATCH) {
        let numbers = first..first + BATCH as u64;
        ours += measure::work(1, || check_all(&recipe, numbers.clone(), &mut checker))?.0;
        // llc crashes on some cases, and the others of their run must then be compiled again, so the runs are short.
        for first in numbers.step_by(RUN_LENGTH) {
            recipe.check_each(SEED, first..first + RUN_LENGTH as u64, &mut checker, &timed, &mut |_| ());
        }
    }
    let runs = timed.runs.into_inner()?;
    // llc is charged for starting once a batch, as if it had compiled each in one run.
    let start = measure::process(&mut bench.compile_with_llc(&bench.write("empty.ll", "")?), 5)?.cpu_seconds;
    let count: usize = runs.iter().map(|run| run.0).sum();
    let theirs = start * (PASSES * CASES / BATCH) as f64 + runs.iter().map(|run| run.1 - start).sum::<f64>();
    Ok(Row {
        what: "a whole case: generate, compile, run both sides twice, compare".into(),
        measured: each(ours, PASSES * CASES, "case"),
        beside: format!("`llc -O2` compiling {} of them: {}", count / PASSES, each(theirs, count, "case")),
        figure: theirs / count as f64 / (ours / (PASSES * CASES) as f64),
        unit: "× as fast",
        bound: Bound::AtLeast(7.0),
    })
}
