//! `wavediff fuzz`, and `wavediff case`, which prints one of the same cases.

mod display;
mod selection;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use wavediff_campaign::{self as campaign, Campaign, FuzzTarget, Plan, Sabotage, Shard};

use crate::{Status, files};
use display::CampaignDisplay;
pub(crate) use display::summarize;
use selection::Selection;

const EXAMPLES: &str = "\
Examples:
  wavediff fuzz --out night --seconds 60
  wavediff fuzz --out night --llc llc-22 --known known.json --seconds 3600
  wavediff fuzz --out patch --llc new/bin/llc --baseline old/bin/llc --seconds 300
  wavediff fuzz --out night/0 --cases 1000000 --shard 0/4
  wavediff fuzz --out night --mutate kernels/ --mcpu gfx942 -O2

Run it again with the same folder and options to resume.
Exit status: 0 no new finding; 1 a new finding; 2 bad usage or a folder that cannot be written;
3 nothing was compared, it was interrupted, or the time ran out on a case that may hang.";

/// Set in the processes that a campaign starts with its own command line.
const WORKER: &str = "WAVEDIFF_WORKER";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(selection::adapt_help))]
pub(crate) struct Arguments {
    /// Keep the summary, the findings and the state to resume from in this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Start no more cases after this long [default: until Ctrl-C]
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// Check the cases numbered below N, over all shards and resumed runs; a baseline adds follow-ups
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// The worker processes [default: one a core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Check only part I of N; I counts from 0 or from 1
    #[arg(long, value_name = "I/N", default_value_t, hide_default_value = true)]
    shard: Shard,
    /// Start no more cases once there is a new finding
    #[arg(long)]
    stop_at_first: bool,
    /// Take coverage from one case in N; 0 for none
    #[arg(long, value_name = "N", default_value_t = 31)]
    coverage_every: u64,
    /// Print summary.json in place of the summary
    #[arg(long)]
    json: bool,

    /// Keep quiet about the cases that triage shows to be findings of this file, and report those that are fixed; `wavediff accept` writes it
    #[arg(long, value_name = "FILE", help_heading = "Findings")]
    known: Option<PathBuf>,
    /// Save and triage this many failing cases of each signature
    #[arg(long, value_name = "N", default_value_t = 2, help_heading = "Findings")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    examples: u16,
    /// Give triage at most this share of the time while there are cases to check; 0 only saves findings
    #[arg(long, value_name = "PERCENT", default_value_t = 20, help_heading = "Findings")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    triage_share: u8,
    /// Have the worker hang, panic, overflow, abort or hoard on a case, as in 7=abort
    #[arg(long, value_name = "CASE=HOW", value_parser = sabotage, hide = true)]
    sabotage: Vec<(u64, Sabotage)>,

    #[command(flatten)]
    selection: Selection,
}

fn sabotage(text: &str) -> Result<(u64, Sabotage)> {
    anyhow::ensure!(cfg!(feature = "planted-faults"), "this build has no planted faults");
    let (case, how) = text.split_once('=').context("expected CASE=HOW")?;
    Ok((case.parse()?, Sabotage::from_str(how, false).map_err(anyhow::Error::msg)?))
}

pub(crate) fn main(arguments: &Arguments) -> Result<Status> {
    let plan = Plan {
        examples: arguments.examples.into(),
        coverage_every: arguments.coverage_every,
        sabotage: arguments.sabotage.clone(),
        ..arguments.selection.plan()?
    };
    if std::env::var_os(WORKER).is_some() {
        return campaign::serve(&plan).map(|()| Status::Success);
    }
    let program = std::env::current_exe().context("cannot find wavediff's own program")?;
    let worker = || {
        let mut command = Command::new(&program);
        command.args(std::env::args_os().skip(1)).env(WORKER, "1");
        command
    };
    let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let campaign = Campaign {
        plan: &plan,
        shard: arguments.shard,
        out: &arguments.out,
        cases: arguments.cases,
        time: arguments.seconds.map(Duration::from_secs),
        stops_at_first: arguments.stop_at_first,
        jobs: arguments.jobs.map_or_else(cores, usize::from),
        triage_share: arguments.triage_share,
        timeout: arguments.selection.timeout(),
        known: arguments.known.as_deref(),
        worker: &worker,
    };
    let summary = campaign.run(&CampaignDisplay::new(&arguments.out, campaign.time)?)?;
    summarize(&summary, &arguments.out, arguments.json)
}

const CASE_EXAMPLES: &str = "\
Examples:
  wavediff case 1234 --seed 7 --llc llc-22 > case.ll
  wavediff case --artifact fuzz/artifacts/lower/crash-0a1b --target lower > case.ll";

#[derive(clap::Args)]
#[command(after_help = CASE_EXAMPLES, mut_args(selection::adapt_help))]
pub(crate) struct CaseArguments {
    /// The number of a case of the campaign that has the same options
    #[arg(required_unless_present = "artifact")]
    number: Option<u64>,
    /// Take this input of a cargo-fuzz target in place of a number
    #[arg(long, value_name = "FILE", requires = "target")]
    #[arg(conflicts_with_all = ["number", "Options", "Programs", "CompilerChoice", "BaselineChoice"])]
    artifact: Option<PathBuf>,
    /// The target that the artifact is of
    #[arg(long, value_name = "NAME", requires = "artifact")]
    target: Option<FuzzTarget>,
    #[command(flatten)]
    selection: Selection,
}

pub(crate) fn case(arguments: &CaseArguments) -> Result<Status> {
    let text = match arguments.artifact.as_ref().zip(arguments.target) {
        Some((path, target)) => campaign::artifact_to_ir(target, &files::read_bytes(path)?),
        None => {
            let plan = arguments.selection.plan()?;
            plan.recipe.numbered(plan.seed, arguments.number.unwrap_or_default()).to_string()
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(Status::Success)
}
