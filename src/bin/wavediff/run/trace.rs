//! The `--trace` of `wavediff run`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use wavediff::ir::{FunctionId, Module};
use wavediff::triage::{Lane, TraceLine};
use wavediff::{Build, Failure, Options, Output, Verdict};

use crate::output::printable;

/// The options of `run` that ask for a trace.
#[derive(clap::Args)]
pub(super) struct Tracing {
    /// Emulate the machine code, and print each instruction of one wave with EXEC and one lane's values
    #[arg(long, conflicts_with = "json", help_heading = "Tracing")]
    pub(super) trace: bool,
    /// The work-group to trace
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = group_id, default_value = "0")]
    #[arg(requires = "trace", help_heading = "Tracing")]
    group: [u32; 3],
    /// The wave to trace, by its number in the group
    #[arg(long, value_name = "N", default_value_t = 0, requires = "trace", help_heading = "Tracing")]
    wave: u32,
    /// The lane whose values are shown
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..64))]
    #[arg(requires = "trace", help_heading = "Tracing")]
    lane: u8,
}

fn group_id(text: &str) -> Result<[u32; 3]> {
    let ids = text.split(',').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    ensure!(ids.len() <= 3, "expected one to three numbers");
    Ok(std::array::from_fn(|axis| ids.get(axis).copied().unwrap_or(0)))
}

impl Tracing {
    /// Runs a function's machine code, and prints its trace if one is asked for.
    pub(super) fn run(
        &self,
        module: &Module,
        function: FunctionId,
        build: &Build,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Output>, Failure> {
        if !self.trace {
            return wavediff_check::run::run_observed(module, function, build, options, None, notes);
        }
        let lane = Lane { group: self.group, wave: self.wave, lane: self.lane.into() };
        let (mut out, mut current) = (io::BufWriter::new(io::stdout()), None);
        let show = |line: TraceLine| {
            let is_new = current.replace(line.function.clone()).is_none_or(|last| last != line.function);
            let heading = if is_new { format!("@{}, {lane}:\n", printable(&line.function)) } else { String::new() };
            // Printing the results meets the same error, and reports it.
            let _ = writeln!(out, "{heading}{line}");
        };
        let outputs = wavediff_triage::trace_noting(module, function, build, options, lane, show, notes)?;
        current.map(|_| outputs).ok_or_else(|| Failure::new(Verdict::Inconclusive, format!("there is no {lane}")))
    }
}
