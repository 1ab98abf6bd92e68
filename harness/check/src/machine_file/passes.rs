//! Has llc read a `.mir` file, and run some passes on it.

use wavediff_isa::Target;

use super::cpu;
use super::document::MachineFile;
use crate::each_pass::llc::printed::{listings, passes_on};
use crate::process::{Finished, Termination};
use crate::{Failure, Llc, Options, Verdict};

/// A pass that takes a function in any state. It is run only to have llc print the file as it reads it.
const ANY_PASS: &str = "-run-pass=removeredundantdebugvalues";

/// A file as llc reads it.
pub(super) struct Given {
    /// The name and the code of each function, in order.
    pub(super) listings: Vec<(String, String)>,
    /// The file with every default spelled out.
    pub(super) text: String,
}

/// What the passes make of one function.
pub(super) struct Made {
    /// `None` if they leave it as it is.
    pub(super) listing: Option<String>,
    pub(super) passes: Vec<String>,
}

pub(super) struct Passes<'a> {
    llc: &'a Llc,
    file: MachineFile<'a>,
    /// The flags that choose the target, and all others.
    common: Vec<String>,
    own: Vec<String>,
}

impl<'a> Passes<'a> {
    pub(super) fn new(llc: &'a Llc, file: MachineFile<'a>, options: &Options, target: Target) -> Self {
        // Older releases take no chip in the triple.
        let triple = options.llc_flag("mtriple").or(file.triple()).unwrap_or_default();
        let mut common = ["-x", "mir", "-o", "-"].map(String::from).to_vec();
        common.push(format!("-mtriple=amdgcn{}", triple.find('-').map_or("", |at| &triple[at..])));
        common.push(format!("-mcpu={}", cpu(options).split(':').next().unwrap_or_default()));
        common.extend(options.llc_flags("mattr").map(|list| format!("-mattr={list}")));
        common.extend(options.wave_size_flag(target).map(String::from));
        let is_common = |flag: &&String| {
            ["mtriple=", "mcpu=", "mattr="].iter().any(|it| flag.trim_start_matches('-').starts_with(it))
        };
        let mut own: Vec<String> = options.llc_args.iter().filter(|it| !is_common(it)).cloned().collect();
        own.extend(options.level.map(|level| format!("-O{}", level as u8)));
        own.push("-print-changed".into());
        Self { llc, file, common, own }
    }

    pub(super) fn given(&self) -> Result<Given, Failure> {
        let output = self.run(self.file.0, &[ANY_PASS.into(), "-print-before-all".into()])?;
        Ok(Given { listings: listings(&output.messages), text: String::from_utf8_lossy(&output.output).into() })
    }

    /// What becomes of each of some functions. A failure on one is not held against the others.
    pub(super) fn made(&self, functions: &[&str]) -> Vec<Result<Made, Failure>> {
        let together = self.run(self.file.0, &self.own);
        let one = |&function: &&str| match (&together, self.file.document(function)) {
            (Ok(output), _) => Made::read(output, function),
            (Err(_), Some(document)) if self.file.module().is_none() => {
                Made::read(&self.run(&format!("---{document}\n"), &self.own)?, function)
            }
            // Without its document, a function of the module would be empty, and passes would fail on that.
            (Err(failure), _) => Err(match failing_function(&failure.reason) {
                Some(other) if other != function => {
                    Failure::new(Verdict::Inconclusive, format!("llc fails on @{other}"))
                }
                _ => failure.clone(),
            }),
        };
        functions.iter().map(one).collect()
    }

    fn run(&self, text: &str, own: &[String]) -> Result<Finished, Failure> {
        let output = self.llc.run_with(&[&self.common, own].concat(), text);
        let output = output.map_err(|error| Failure::new(Verdict::Inconclusive, format!("cannot run llc: {error}")))?;
        let line_with = |mark: &str| {
            output.messages.lines().find(|it| it.contains(mark)).map(|it| it[..it.floor_char_boundary(2000)].trim())
        };
        let place = line_with("' on function '@").and_then(|line| line.split_once("Running")).map(|it| it.1);
        let place = place.map_or(String::new(), |place| format!("; running{place}"));
        let (verdict, reason) = match (&output.end, line_with("LLVM ERROR").or(line_with("error:"))) {
            (Termination::Exited(status), _) if status.success() && !output.is_cut => return Ok(output),
            (Termination::Exited(status), _) if status.success() => {
                (Verdict::Unsupported, "llc's machine IR is too long to read".into())
            }
            (Termination::Exited(_), Some(diagnostic)) => (Verdict::Refused, format!("{diagnostic}{place}")),
            (Termination::Exited(status), None) if status.code() == Some(1) => {
                (Verdict::Refused, line_with("").unwrap_or("llc fails without a message").into())
            }
            (Termination::Exited(status), None) => {
                let clue = line_with("Assertion").or(line_with("UNREACHABLE")).map(|it| format!(": {it}"));
                (Verdict::Crash, format!("llc died ({status}){}{place}", clue.unwrap_or_default()))
            }
            _ => (Verdict::Crash, "llc was stopped at its limit of time or output".into()),
        };
        Err(Failure::new(verdict, reason))
    }
}

fn failing_function(reason: &str) -> Option<&str> {
    Some(reason.rsplit_once("' on function '@")?.1.trim_end_matches('\'').trim_matches('"'))
}

impl Made {
    fn read(output: &Finished, function: &str) -> Result<Self, Failure> {
        let passes = passes_on(&output.messages, function);
        if passes.is_empty() {
            return Err(Failure::new(Verdict::Inconclusive, "llc shows no pass that runs on it"));
        }
        let listing = listings(&output.messages).into_iter().rfind(|it| it.0 == function).map(|it| it.1);
        Ok(Self { listing, passes })
    }
}
