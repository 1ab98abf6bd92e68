//! `wavediff triage`.

mod predicate;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use wavediff::ir::FunctionId;
use wavediff::triage::{Diagnosis, REPORT_FILES, Ruling, Specimen, Subject, Triage, Watcher, require_room};
use wavediff::{Compiler, Options, check_all, has_visible_result};
use wavediff_check::{overwrite, process};

use crate::files::{self, Program};
use crate::output::{self, printable};
use crate::{CompilerChoice, Status, triton, usage};
pub(crate) use predicate::predicate;

const EXAMPLES: &str = "\
Examples:
  wavediff triage bug.ll --llc build/bin/llc --mcpu gfx942 --out bug-report
  wavediff triage bug.ll --llc llc-22 --against llc-19
  wavediff triage bug.ll --opt opt-22 --llc llc-22
  wavediff triage kernel.ll --object kernel.hsaco
  git bisect run sh -c 'ninja -C build llc || exit 125; wavediff triage reduced.ll --llc build/bin/llc --predicate bisect'";

/// The releases whose `llc-N` is tried for the table of other builds.
const RELEASES: std::ops::RangeInclusive<u32> = 14..=26;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// LLVM IR, the folder of a kernel in Triton's cache, or - for standard input
    #[arg(value_parser = triton::file_or_kernel())]
    file: PathBuf,
    /// Write the report in this folder [default: a new one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print report.json in place of the summary
    #[arg(long)]
    json: bool,
    /// Write no report, and answer through the exit status as this tool expects
    #[arg(long, value_name = "TOOL", conflicts_with_all = ["out", "json", "object"])]
    pub(crate) predicate: Option<Predicate>,
    /// For a predicate: take this file's case line, and accept only the way in which it fails
    #[arg(long, value_name = "FILE", requires = "predicate")]
    like: Option<PathBuf>,
    /// An llc that gets the program right, and must get every smaller one right too
    #[arg(long, value_name = "LLC", help_heading = "Compilation")]
    against: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    compiler: CompilerChoice,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Predicate {
    /// For llvm-reduce: 0 if the compiler is at fault, else 1
    Reduce,
    /// For git bisect run: 0 on a match, 1 if the compiler is at fault, 125 if this build cannot be judged
    Bisect,
}

impl Arguments {
    /// As in a check, a kernel of Triton's cache brings its own object unless the user has chosen a compiler.
    fn choice(&self) -> CompilerChoice {
        let entry = triton::Entry::of(&self.file).filter(|entry| entry.object().is_file());
        entry.map_or_else(|| self.compiler.clone(), |entry| self.compiler.for_entry(&entry))
    }

    fn llc(&self, path: &Path) -> Result<Subject> {
        self.compiler.open_llc(path).map(Subject::Llc)
    }

    fn read(&self, path: &Path) -> Result<Program> {
        usage::require_use_of_llc_args(&self.options, &self.choice())?;
        Program::parse(path, files::read_bytes(path)?, self.compiler.llc.as_deref(), self.compiler.timeout)
    }

    /// The built-in compiler, `--against`, and the other releases that are installed.
    fn others(&self, subject: &Subject, good: Option<&Subject>) -> Vec<Subject> {
        let installed = RELEASES.into_par_iter().filter_map(|release| self.llc(format!("llc-{release}").as_ref()).ok());
        let mut others: Vec<Subject> = [Subject::Builtin].into_iter().chain(good.cloned()).collect();
        let is_new = |other: &Subject| good.is_none_or(|good| good.to_string() != other.to_string());
        others.extend(installed.filter(is_new).collect::<Vec<_>>());
        others.retain(|other| other.to_string() != subject.to_string());
        others
    }
}

/// The functions to look at, of which there is at least one.
fn functions(program: &Program, options: &Options) -> Result<Vec<FunctionId>> {
    let module = &program.module;
    files::require_named(module, options, files::is_defined)?;
    let ids = files::select(module, options, has_visible_result);
    ensure!(!ids.is_empty(), "no function has a body and a visible result");
    options.validate_in(module, &ids)?;
    Ok(ids)
}

/// The ruling on the first function that shows the compiler's fault; failing that, the program's.
fn rule(program: &Program, options: &Options, subject: &Subject) -> Result<Ruling> {
    let mut ids = functions(program, options)?;
    if ids.len() > 1 {
        let reports = check_all(program.source(), &ids, subject.compiler(), options, &|| ());
        let finding = ids.iter().zip(reports).find(|(_, report)| report.verdict.is_finding());
        ids = finding.map_or(ids.clone(), |(&id, _)| vec![id]);
    }
    let specimen = |function| Specimen::new(program.text.clone(), program.module.clone(), function, options);
    let rulings = ids.into_iter().map(|function| Ruling::new(specimen(function), subject));
    rulings.min_by_key(|ruling| ruling.blame).context("no function to look at")
}

pub(crate) fn main(arguments: &Arguments) -> Result<Status> {
    if let Some(folder) = &arguments.out {
        let inputs = files::inputs(&arguments.file, &arguments.options);
        REPORT_FILES.iter().try_for_each(|name| overwrite::require_no_input(&folder.join(name), &inputs))?;
        require_room(folder)?;
    }
    let (program, subject) = (arguments.read(&arguments.file)?, arguments.choice().open()?);
    let good = arguments.against.as_ref().map(|path| arguments.llc(path)).transpose()?;
    usage::warn_of_unused(&arguments.options, &arguments.choice());
    if subject.llc().is_some() {
        usage::warn_of(
            &arguments.options,
            &["--each-pass"],
            "is for a check: triage takes up only llc's finished code",
        );
    }
    let mut options = program.options(&arguments.options);
    // Other compilers are to build for the same chip, which only the object may name.
    if let (Subject::Object(code, _), Ok(ids)) = (&subject, functions(&program, &options)) {
        options.mcpu = Some(code.cpu(&program.module.functions[ids[0]], &options).to_owned());
    }
    let bar = spinner("checking");
    let ruling = rule(&program, &options, &subject);
    let ruling = ruling.with_context(|| arguments.file.display().to_string())?;
    let folder = make_folder(arguments)?;
    // The second Ctrl-C does not wait for the report.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
        process::interrupt();
    })?;
    let display = TriageDisplay { bar, folder: folder.clone() };
    display.keep(&ruling.specimen);
    let (mut triage, others) = (Triage::new(&subject), arguments.others(&subject, good.as_ref()));
    triage.good = good.as_ref();
    triage.others = &others;
    triage.watcher = &display;
    let diagnosis = triage.diagnose(ruling);
    display.bar.finish_and_clear();
    diagnosis.write(&folder).with_context(|| format!("cannot write the report in {}", folder.display()))?;
    match arguments.json {
        true => output::json(&mut io::stdout(), &diagnosis.json())?,
        false => summarize(&diagnosis, &folder)?,
    }
    Ok(diagnosis.verdict().into())
}

fn make_folder(arguments: &Arguments) -> Result<PathBuf> {
    let parent = arguments.out.as_deref().unwrap_or(Path::new("reports"));
    std::fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
    if arguments.out.is_some() {
        return Ok(parent.to_owned());
    }
    let stem = arguments.file.file_stem().filter(|stem| *stem != "-").unwrap_or("input".as_ref()).display();
    let mut folder = parent.join(stem.to_string());
    for number in 2.. {
        match std::fs::create_dir(&folder) {
            Ok(()) => break,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                folder = parent.join(format!("{stem}-{number}"))
            }
            Err(error) => return Err(error).with_context(|| format!("cannot make {}", folder.display())),
        }
    }
    Ok(folder)
}

fn summarize(diagnosis: &Diagnosis, folder: &Path) -> io::Result<()> {
    let (out, style) = (&mut anstream::stdout().lock(), output::style(diagnosis.verdict()));
    writeln!(out, "{style}{:12}{style:#} {}", diagnosis.verdict(), printable(&diagnosis.headline()))?;
    let mut rows = diagnosis.lines();
    rows.push(("report", folder.join("report.html").display().to_string()));
    rows.iter().try_for_each(|(label, text)| writeln!(out, "{label:12} {}", printable(text.trim_end())))
}

/// Shows progress on a terminal, and keeps the best case so far on disk.
struct TriageDisplay {
    bar: ProgressBar,
    folder: PathBuf,
}

fn spinner(message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new_spinner().with_style(style).with_message(message);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

impl TriageDisplay {
    fn keep(&self, best: &Specimen) {
        // The report writes the same file again, and says so if it cannot.
        let _ = best.save(&self.folder);
    }
}

impl Watcher for TriageDisplay {
    fn stage(&self, name: &str) {
        self.bar.set_message(name.to_owned());
    }

    fn improved(&self, best: &Specimen) {
        self.bar.set_message(format!("reducing: {} instructions; Ctrl-C keeps this case", best.instructions()));
        self.keep(best);
    }

    fn is_cancelled(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}
