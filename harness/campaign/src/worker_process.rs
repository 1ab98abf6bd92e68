//! Worker processes, as the campaign sees them. Each does one task at a time and talks in lines of JSON.
//!
//! A worker is a [`Group`], so Ctrl-C does not reach it, and it ends with the campaign's process.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::Sender;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::failures::Example;
use crate::known::{KnownFinding, Replayed};
use crate::plan::{Identity, Shard};
use crate::results::{Results, shorten};
use wavediff_check::process::Group;

/// The lines of a worker's standard error that are kept.
const LAST_WORDS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Take these for the known findings, which the other tasks name by index. There is no reply.
    Learn(Vec<KnownFinding>),
    /// Check the cases at these positions, but few of those that some known findings say to avoid.
    Check { shard: Shard, positions: Range<u64>, avoided: Vec<usize> },
    /// Check one case of a task that a worker did not survive. It is described first.
    Retry { shard: Shard, position: u64 },
    /// Reduce a failing case, compare it with some known findings, and write a brief report.
    Triage { case: u64, live: Vec<usize> },
    /// Write the full report of a case that reduces to this text.
    Explain { case: u64, reduced: String },
    /// Check the case of a known finding.
    Replay { index: usize },
}

impl Task {
    /// The position of the first case that it checks.
    pub(crate) fn first_position(&self) -> Option<u64> {
        match self {
            Self::Check { positions, .. } => Some(positions.start),
            Self::Retry { position, .. } => Some(*position),
            Self::Learn(_) | Self::Triage { .. } | Self::Explain { .. } | Self::Replay { .. } => None,
        }
    }

    /// The case that it is a part of the triage of.
    pub(crate) fn triaged_case(&self) -> Option<u64> {
        if let Self::Triage { case, .. } | Self::Explain { case, .. } = self { Some(*case) } else { None }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    /// The worker has started, with this plan.
    Ready(Identity),
    /// The task is going on.
    Alive,
    /// The case that is about to be retried.
    Described(Description),
    /// With the text of each example.
    Checked {
        results: Results,
        texts: BTreeMap<u64, String>,
    },
    /// With the cause of the known finding that it is, and the name and text of each file of its folder.
    Triaged {
        example: Box<Example>,
        known: Option<String>,
        files: Vec<(String, String)>,
    },
    /// With the files of the report.
    Explained(Vec<(String, String)>),
    Replayed(Replayed),
    /// The machine is at fault, not a case, so the campaign cannot go on.
    Fatal(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Description {
    pub(crate) text: String,
    pub(crate) build: String,
}

/// A reply of the worker with this id, or `None` at the end of its output.
pub(crate) type Event = (u64, Option<Reply>);

/// A running worker. Dropping it ends the process.
pub(crate) struct Process {
    group: Group,
    input: ChildStdin,
    errors: JoinHandle<VecDeque<String>>,
}

impl Process {
    pub(crate) fn start(command: &mut Command, id: u64, events: Sender<Event>) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Jobs are the unit of parallelism. A backtrace would push the message of a panic out of the last lines.
        command.env("RAYON_NUM_THREADS", "1").env("RUST_BACKTRACE", "0");
        let mut group = Group::spawn(command).context("cannot start a worker process")?;
        let child = &mut group.child;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((input, output), errors) = pipes.expect("all three are piped");
        thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            let replies = lines.map_while(|line| serde_json::from_str(&line).ok());
            // Nobody listens once the campaign has ended.
            let _ = replies.map(Some).chain([None]).try_for_each(|reply| events.send((id, reply)).map_err(drop));
        });
        Ok(Self { group, input, errors: thread::spawn(move || last_lines(errors)) })
    }

    /// A worker that cannot take a task is dead, which the end of its output tells.
    pub(crate) fn send(&mut self, task: &Task) {
        let line = serde_json::to_string(task).expect("a task is plain data") + "\n";
        let _ = self.input.write_all(line.as_bytes());
    }

    /// Ends a worker whose output has ended, and says how it died.
    pub(crate) fn autopsy(mut self) -> String {
        let status = self.group.end().map_or_else(|error| error.to_string(), |status| status.to_string());
        let lines = self.errors.join().unwrap_or_default();
        let is_message = |line: &&String| !line.trim().is_empty() && !line.starts_with("note: ");
        let last = lines.iter().rfind(is_message).map_or("no message", |line| line);
        shorten(&format!("{last} ({})", status.trim_end_matches(" (core dumped)")))
    }
}

fn last_lines(stream: impl Read) -> VecDeque<String> {
    let mut lines = VecDeque::new();
    for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
        if lines.len() == LAST_WORDS {
            lines.pop_front();
        }
        lines.push_back(String::from_utf8_lossy(&line).into_owned());
    }
    lines
}
