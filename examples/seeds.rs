//! Checks generated cases by number, saves each that does not match, and prints a tally.
//!
//!     cargo run --example seeds -- 0 500 --statements 6

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use wavediff::fuzzing::{Features, Recipe, Tally};
use wavediff::{Builtin, Checker, Compiler, Llc, Options, Verdict};

/// The cases between two looks at the results. An llc needs many, to fill its batches.
const ROUND: u64 = 200;

/// Checks the generated cases FROM up to but not including TO. Options of `wavediff check` hold for every case.
#[derive(Parser)]
struct Arguments {
    from: u64,
    to: u64,
    /// Roughly the most statements in a program; few make small reproducers
    #[arg(long, value_name = "N", default_value_t = Recipe::lower().programs.statements)]
    statements: u32,
    /// Use these features in every program, as in LOOPS,VECTORS
    #[arg(long, value_name = "FEATURES", value_parser = feature, value_delimiter = ',')]
    with: Vec<Features>,
    /// Use these features in no program
    #[arg(long, value_name = "FEATURES", value_parser = feature, value_delimiter = ',')]
    without: Vec<Features>,
    /// Run the IR passes in random orders, and interpret the IR after each
    #[arg(long, conflicts_with = "llc")]
    shuffle_passes: bool,
    /// Test this llc in place of the built-in compiler
    #[arg(long, value_name = "PATH")]
    llc: Option<PathBuf>,
    /// Where to save cases
    #[arg(long, value_name = "DIR", default_value = "target/seeds")]
    out: PathBuf,
    /// Save the cases that match too
    #[arg(long)]
    save_all: bool,
    #[command(flatten)]
    options: Options,
}

fn feature(name: &str) -> Result<Features, String> {
    let names = || Features::all().iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
    Features::from_name(name).ok_or_else(|| format!("the features are {}", names()))
}

fn main() -> anyhow::Result<ExitCode> {
    let arguments = Arguments::parse();
    let llc = arguments.llc.map(|path| Llc::find(path, Duration::from_secs(60))).transpose()?;
    let (mut recipe, compiler): (Recipe, &dyn Compiler) = match &llc {
        Some(llc) => (Recipe::llc(llc), llc),
        None if arguments.shuffle_passes => (Recipe::passes(), &Builtin),
        None => (Recipe::lower(), &Builtin),
    };
    recipe.fixed = arguments.options;
    recipe.programs.statements = arguments.statements;
    recipe.programs.required = arguments.with.into_iter().collect();
    recipe.programs.allowed -= arguments.without.into_iter().collect();
    let seed = recipe.fixed.seed.take().unwrap_or(0);

    let (mut checker, mut tally, start) = (Checker::new(), Tally::default(), Instant::now());
    let round = if llc.is_some() { ROUND } else { 1 };
    for first in (arguments.from..arguments.to).step_by(round as usize) {
        let numbers = first..arguments.to.min(first + round);
        for (number, report) in numbers.clone().zip(recipe.check_numbered(seed, numbers, &mut checker, compiler)) {
            tally.add(&report);
            if report.verdict != Verdict::Match || arguments.save_all {
                let case = recipe.numbered(seed, number);
                let path = case.save(&arguments.out, &number.to_string())?;
                let (lines, chip) = (case.to_string().lines().count(), case.options.mcpu.unwrap_or_default());
                let reason = report.reason.as_deref().and_then(|reason| reason.lines().next()).unwrap_or_default();
                println!("{} ({lines} lines, {chip}): {}: {reason}", path.display(), report.verdict);
            }
        }
    }
    println!("{tally}; {:.0} a second", tally.cases() as f64 / start.elapsed().as_secs_f64());
    let has_finding = tally.share(Verdict::Mismatch) + tally.share(Verdict::Crash) > 0.0;
    Ok(ExitCode::from(u8::from(has_finding)))
}
