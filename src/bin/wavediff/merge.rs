//! `wavediff merge` and `wavediff accept`, which work on the folders of campaigns.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use wavediff_campaign as campaign;

use crate::Status;
use crate::fuzz::summarize;
use crate::output::printable;

const EXAMPLES: &str = "\
Examples:
  wavediff merge night/shard-* --out night/merged

Exit status: 0 no new finding; 1 a new finding; 2 no shard can be read;
3 a shard is missing, duplicate, foreign or cut off, or nothing was compared.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The folders of the shards
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// Write index.html, summary.md, junit.xml, summary.json and the findings in this folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print summary.json in place of the summary
    #[arg(long)]
    json: bool,
}

pub(crate) fn main(arguments: &Arguments) -> Result<Status> {
    summarize(&campaign::merge(&arguments.shards, &arguments.out)?, &arguments.out, arguments.json)
}

const ACCEPT_EXAMPLES: &str = "\
Examples:
  wavediff accept night/findings/case-17 --known known.json --note 'reported upstream'
  wavediff accept night --known known.json";

#[derive(clap::Args)]
#[command(after_help = ACCEPT_EXAMPLES)]
pub(crate) struct AcceptArguments {
    /// The folder of a finding, or that of a campaign for all of its findings
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The file of known findings, which is made if need be
    #[arg(long, value_name = "FILE")]
    known: PathBuf,
    /// What reports are to say beside them, such as the address of a bug report
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
}

pub(crate) fn accept(arguments: &AcceptArguments) -> Result<Status> {
    for finding in campaign::accept(&arguments.known, &arguments.folders, &arguments.note)? {
        let caveat = if finding.instructions.is_none() { " (not reduced, so it can make no case known)" } else { "" };
        writeln!(io::stdout(), "{:12} {}{caveat}", "accepted", printable(&finding.cause))?;
    }
    Ok(Status::Success)
}
