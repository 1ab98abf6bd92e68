//! What `wavediff fuzz` makes of its time: beside llc's, and on two cores.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use anyhow::{Context, Result};

use crate::Bench;
use crate::measure::{self, Usage};
use crate::row::{Bound, Row, rounded};

const CASES: u32 = 2000;
/// Enough for llc to fail on a few, as it does in any campaign.
const LLC_CASES: u32 = 3200;

/// Runs llc, and notes the CPU time of each run that succeeds. The `times` of a plainer shell drops up to 20 ms.
const TIMED_LLC: &str = r#"#!/usr/bin/env bash
"$TIMED_LLC" "$@" || exit
times >> "$0.times"
"#;

/// A campaign in a folder of its own. What it finds is not reduced, since that is no part of checking cases.
fn fuzz(bench: &Bench, name: &str, cases: u32, jobs: u32) -> Command {
    let mut command = bench.wavediff("fuzz");
    command.arg("--out").arg(bench.path(name)).args(["--triage-share", "0"]);
    command.args(["--cases", &cases.to_string(), "--jobs", &jobs.to_string()]);
    command
}

/// The seconds in a time that the shell's `times` prints, such as `1m2.5s`.
fn seconds(time: &str) -> Option<f64> {
    let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
    Some(60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
}

fn beside_llc(bench: &Bench) -> Result<Row> {
    let script = bench.write("llc", TIMED_LLC)?;
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755))?;
    let mut command = fuzz(bench, "with-llc", LLC_CASES, 1);
    let whole = measure::campaign(command.arg("--llc").arg(&script).env("TIMED_LLC", &bench.llc))?.cpu_seconds;
    let times = std::fs::read_to_string(script.with_extension("times"))?;
    let times = times.split_whitespace().map(seconds).collect::<Option<Vec<f64>>>();
    // Each run gives the shell's user and system time, and then llc's. The shell belongs to neither side.
    let (mut whole, mut alone) = (whole, 0.0);
    for run in times.context("cannot read the shell's times")?.as_chunks::<4>().0 {
        whole -= run[0] + run[1];
        alone += run[2] + run[3];
    }
    let rate = |seconds: f64| format!("{} cases a second", rounded(f64::from(LLC_CASES) / seconds));
    Ok(Row {
        what: "`fuzz --llc`".into(),
        measured: rate(whole),
        beside: format!("llc alone: {}", rate(alone)),
        figure: 100.0 * alone / whole,
        unit: "%",
        bound: Bound::AtLeast(85.0),
    })
}

pub(crate) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let one = measure::campaign(&mut fuzz(bench, "one-job", CASES, 1))?;
    let two = measure::campaign(&mut fuzz(bench, "two-jobs", CASES, 2))?;
    let rate = |usage: Usage| format!("{} cases a second", rounded(f64::from(CASES) / usage.wall_seconds));
    let memory = Row {
        what: format!("memory of a job, at the worst of {CASES} cases"),
        measured: format!("{} MB", rounded(one.megabytes)),
        beside: String::new(),
        figure: one.megabytes,
        unit: " MB",
        bound: Bound::AtMost(50.0),
    };
    let jobs = Row {
        what: "`fuzz` with two jobs, by the clock".into(),
        measured: rate(two),
        beside: format!("one job: {}", rate(one)),
        figure: one.wall_seconds / two.wall_seconds,
        unit: "× as fast",
        bound: Bound::AtLeast(1.8),
    };
    Ok(vec![memory, jobs, beside_llc(bench)?])
}
