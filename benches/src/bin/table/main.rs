//! Prints the table of `docs/performance.md`, with both sides of each row measured in this run.

mod campaign;
mod footprint;
mod measure;
mod programs;
mod row;
mod scaling;
mod size;
mod speed;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use tempfile::TempDir;

use crate::row::Row;

/// Measures wavediff beside LLVM and native code. The exit status is 1 if a row misses its bound.
#[derive(Parser)]
struct Arguments {
    /// The rows to measure [default: all]
    groups: Vec<Group>,
    /// Compare code size on the .ll files below this folder
    #[arg(long, value_name = "DIR")]
    ir: Option<PathBuf>,
    /// Check each NAME.ll below this folder against the NAME.hsaco beside it
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// Take only every Nth of those files
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// The llc to compare with
    #[arg(long, value_name = "PATH", default_value = "llc-22")]
    llc: PathBuf,
    /// The lli to compare with
    #[arg(long, value_name = "PATH", default_value = "lli-22")]
    lli: PathBuf,
    /// The command to measure [default: a fresh release build]
    #[arg(long, value_name = "PATH")]
    wavediff: Option<PathBuf>,
}

/// A child's peak memory is never less than its parent's, so the groups that measure memory come first.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Group {
    Footprint,
    Programs,
    Campaign,
    Scaling,
    Emulator,
    Interpreter,
    Compiler,
    Case,
    Size,
}

/// The programs that are measured, and a folder for their files.
struct Bench {
    wavediff: PathBuf,
    llc: PathBuf,
    lli: PathBuf,
    folder: TempDir,
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        std::fs::write(self.path(name), text)?;
        Ok(self.path(name))
    }

    /// A subcommand of wavediff, on one thread.
    fn wavediff(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.wavediff);
        command.arg(subcommand).env("RAYON_NUM_THREADS", "1");
        command
    }

    fn compile(&self, file: &Path) -> Command {
        let mut command = self.wavediff("compile");
        command.arg(file).arg("-o").arg(file.with_extension("o"));
        command
    }

    /// Its object has a name of its own, since wavediff replaces no other program's.
    fn compile_with_llc(&self, file: &Path) -> Command {
        let mut command = Command::new(&self.llc);
        command.args(["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-O2", "-filetype=obj"]).arg(file);
        command.arg("-o").arg(file.with_extension("llc.o")).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        command
    }
}

/// Builds the command, which then lies beside this program.
fn release_build() -> Result<PathBuf> {
    ensure!(!cfg!(debug_assertions), "measuring takes `cargo run --release`");
    let status = Command::new(env!("CARGO")).args(["build", "--release", "--bin", "wavediff"]).status()?;
    ensure!(status.success(), "cannot build wavediff");
    Ok(std::env::current_exe()?.with_file_name("wavediff"))
}

fn main() -> Result<ExitCode> {
    let Arguments { groups, ir, programs, every, llc, lli, wavediff } = Arguments::parse();
    ensure!(ir.is_some() || !groups.contains(&Group::Size), "the rows of code size need --ir");
    ensure!(programs.is_some() || !groups.contains(&Group::Programs), "the rows of real programs need --programs");
    let bench = Bench { wavediff: wavediff.map_or_else(release_build, Ok)?, llc, lli, folder: TempDir::new()? };
    println!("{}", Row::HEADER);
    let mut all_hold = true;
    for group in Group::value_variants().iter().filter(|group| groups.is_empty() || groups.contains(group)) {
        let rows = match group {
            Group::Footprint => footprint::rows(&bench)?,
            Group::Programs => {
                programs.as_ref().map_or(Ok(Vec::new()), |folder| programs::rows(&bench, folder, every.get()))?
            }
            Group::Campaign => campaign::rows(&bench)?,
            Group::Scaling => scaling::rows(&bench)?,
            Group::Emulator => speed::emulator(&bench)?,
            Group::Interpreter => vec![speed::interpreter(&bench)?],
            Group::Compiler => vec![speed::compiler(&bench)?],
            Group::Case => vec![speed::case(&bench)?],
            Group::Size => ir.as_ref().map_or(Ok(Vec::new()), |folder| size::rows(&bench, folder, every.get()))?,
        };
        rows.iter().for_each(|row| println!("{row}"));
        all_hold &= rows.iter().all(Row::holds);
    }
    Ok(ExitCode::from(u8::from(!all_hold)))
}
