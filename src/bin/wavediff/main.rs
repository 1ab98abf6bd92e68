//! The `wavediff` command.

mod check;
mod choice;
mod compile;
mod files;
mod fuzz;
mod man;
mod merge;
mod output;
mod run;
mod triage;
mod triton;
mod usage;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use wavediff::Verdict;

use choice::{BaselineChoice, CompilerChoice};

/// With the system's allocator and its page faults, compiling takes about a fifth longer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  wavediff check kernel.ll                            check the built-in compiler
  wavediff check tests/ --llc llc-22 --mcpu gfx90a    check an llc on every .ll below a folder
  wavediff check ~/.triton/cache                      check the kernels that Triton has built
  wavediff triage bug.ll --llc llc-22                 reduce a failure and name the pass
  wavediff fuzz --out night --seconds 60              hunt with generated programs
  wavediff run kernel.ll --arg in=u32:1,2,3           print what the IR computes
  wavediff compile kernel.ll -S                       print assembly

Exit status: 0 all match; 1 a mismatch or crash; 2 bad usage or unreadable input; 3 otherwise.";

/// The seconds after which a run of llc is stopped, unless the user says.
const DEFAULT_TIMEOUT: u64 = 60;

/// Finds and explains AMD GPU miscompiles without a GPU
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile, run both the IR and the machine code, and give each function a verdict
    Check(check::Arguments),
    /// Run IR in the interpreter, or a code object in the emulator, and print the results
    Run(run::Arguments),
    /// Build a code object, or assembly, with the built-in compiler
    Compile(compile::Arguments),
    /// Say whose fault a failure is, reduce it, find the pass and the instructions, and write a report
    Triage(triage::Arguments),
    /// Check generated programs on all cores; save, reduce and group the findings
    Fuzz(fuzz::Arguments),
    /// Merge the folders of a campaign's shards into a dashboard, a job summary and JUnit XML
    Merge(merge::Arguments),
    /// Add a campaign's findings to a file of known findings
    Accept(merge::AcceptArguments),
    /// Print a campaign's case, or a libFuzzer artifact, as a .ll file
    Case(fuzz::CaseArguments),
    /// Print a script that completes wavediff's options in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page, in roff
    Man,
}

/// How the command ends. Where several apply, the last counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success,
    Undecided,
    BadInput,
    Finding,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Match => Self::Success,
            _ if verdict.is_finding() => Self::Finding,
            _ => Self::Undecided,
        }
    }
}

fn main() -> ExitCode {
    let result = match usage::parse::<Cli>().command {
        Command::Check(arguments) => check::main(&arguments),
        Command::Run(arguments) => run::main(&arguments),
        Command::Compile(arguments) => compile::main(&arguments),
        Command::Triage(arguments) if arguments.predicate.is_some() => return triage::predicate(&arguments),
        Command::Triage(arguments) => triage::main(&arguments),
        Command::Fuzz(arguments) => fuzz::main(&arguments),
        Command::Merge(arguments) => merge::main(&arguments),
        Command::Accept(arguments) => merge::accept(&arguments),
        Command::Case(arguments) => fuzz::case(&arguments),
        Command::Completions { shell } => completions(shell),
        Command::Man => man::main(Cli::command()),
    };
    let status = result.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Status::Undecided;
        }
        output::error(&error);
        Status::BadInput
    });
    ExitCode::from(match status {
        Status::Success => 0,
        Status::Finding => 1,
        Status::BadInput => 2,
        Status::Undecided => 3,
    })
}

fn completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "wavediff", &mut script);
    io::Write::write_all(&mut io::stdout(), &script)?;
    Ok(Status::Success)
}
