//! `wavediff check`.

mod inputs;
mod machine_file;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use wavediff::isa::{Chip, Features};
use wavediff::triage::{REDUCED_WITH, Subject};
use wavediff::{Change, Compiler, Llc, Options, Report, Verdict, check_all, compare_all, has_visible_result};

use self::inputs::Input;
use crate::files::{self, Program};
use crate::output::{self, FunctionCounter, printable};
use crate::{BaselineChoice, CompilerChoice, Status, usage};

const EXAMPLES: &str = "\
Examples:
  wavediff check kernel.ll
  wavediff check bug.ll --llc build/bin/llc --mcpu gfx942 --llc-arg -global-isel
  wavediff check bug.ll --llc llc-22 --against llc-19
  wavediff check bug.ll --llc llc-22 --each-pass
  wavediff check fold.mir --llc llc-22 --llc-arg=-run-pass=si-fold-operands
  wavediff check bug.ll --opt opt-22 --llc llc-22 -O3
  wavediff check tests/ --run-lines --llc new/bin/llc --baseline old/bin/llc
  wavediff check gemm.ll --function gemm --grid 64,64 --block 16,16 --arg n=64 --arg a=f32:1,-2.5
  wavediff check kernel.ll --object kernel.hsaco
  wavediff check kernel.ll --object a.out
  wavediff check ~/.triton/cache --function softmax";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// LLVM IR files, .mir files, folders of .ll files, Triton's cache or a part of it, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object a line for each function
    #[arg(long)]
    json: bool,
    /// Also build with this llc, and say which of the two agrees with the IR
    #[arg(long, value_name = "LLC", conflicts_with = "BaselineChoice", help_heading = "Compilation")]
    against: Option<PathBuf>,
    /// Check under each chip, level and set of flags that the file's RUN: lines give to llc
    #[arg(long, help_heading = "Compilation")]
    run_lines: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    compiler: CompilerChoice,
    #[command(flatten)]
    baseline: BaselineChoice,
}

/// One line of output.
#[derive(Serialize)]
struct Row {
    file: String,
    #[serde(flatten)]
    report: Report,
    mcpu: String,
    /// What a `RUN:` line set.
    #[serde(skip_serializing_if = "Option::is_none")]
    run_line: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Report>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<Report>,
    /// The command that repeats a finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
}

impl Row {
    /// Against a baseline, only what that gets right counts.
    fn status(&self) -> Status {
        if self.change.is_none_or(Change::is_regression) { self.report.verdict.into() } else { Status::Success }
    }
}

/// What one file gives.
struct FileReport {
    rows: Vec<Row>,
    /// The names of the functions that it defines.
    defined: Vec<String>,
}

/// What builds one file's code.
#[derive(Clone, Copy)]
struct Builder<'a> {
    compiler: &'a dyn Compiler,
    choice: &'a CompilerChoice,
}

struct Session<'a> {
    arguments: &'a Arguments,
    compiler: Subject,
    baseline: Option<Subject>,
    against: Option<Llc>,
    progress: FunctionCounter,
}

pub(crate) fn main(arguments: &Arguments) -> Result<Status> {
    let files = inputs::expand(&arguments.paths, &arguments.options)?;
    // Options are held to what builds the plain IR, or to Triton's objects if there is none.
    let has_plain_ir = files.iter().any(|input| matches!(input, Input::Ir(_)));
    let choice = match files.iter().find(|input| !has_plain_ir && matches!(input, Input::Triton(_))) {
        Some(Input::Triton(entry)) => arguments.compiler.for_entry(entry),
        _ => arguments.compiler.clone(),
    };
    match arguments.against {
        None => usage::require_use_of_llc_args(&arguments.options, &choice)?,
        Some(_) => usage::require_use_of_opt_args(&arguments.options, &choice)?,
    }
    usage::warn_of_unused(&arguments.options, &choice);
    let against = arguments.against.as_ref().map(|path| arguments.compiler.open_llc(path)).transpose()?;
    let (compiler, baseline) = (arguments.compiler.open()?, arguments.baseline.open(&arguments.compiler)?);
    let session = Session { arguments, compiler, baseline, against, progress: FunctionCounter::new() };
    let (mut status, mut tally, mut defined) = (Status::Success, BTreeMap::new(), Vec::new());
    let mut judged = Status::Success;
    for group in files.chunks(4 * rayon::current_num_threads()) {
        for result in group.par_iter().map(|input| session.check_input(input)).collect::<Vec<_>>() {
            session.progress.aside(|| session.print(&result, files.len() > 1))?;
            let Ok(checked) = result else {
                status = status.max(Status::BadInput);
                continue;
            };
            for row in &checked.rows {
                let verdict = row.change.is_none().then_some(row.report.verdict);
                *tally.entry((row.change, verdict)).or_insert(0) += 1;
                judged = judged.max(row.status());
            }
            defined.extend(checked.defined);
        }
    }
    drop(session);
    if status == Status::Success {
        for error in files::missing(&arguments.options.functions, &defined.iter().map(|it| &**it).collect::<Vec<_>>()) {
            output::error(&error);
            status = Status::BadInput;
        }
    }
    if tally.is_empty() && status == Status::Success {
        writeln!(io::stderr(), "nothing to check: no function has a body and a visible result")?;
        status = Status::Undecided;
    }
    if !tally.is_empty() && tally.keys().all(|(change, _)| *change == Some(Change::Unjudged)) {
        writeln!(io::stderr(), "nothing was compared: the baseline is judged on no function")?;
        status = status.max(Status::Undecided);
    }
    if !arguments.json && tally.iter().any(|((change, _), &count)| change.is_some() || count > 1 || tally.len() > 1) {
        let count = |((change, verdict), count): (&(Option<Change>, Option<Verdict>), &usize)| {
            format!(
                "{count} {}",
                change.map(|it| it.to_string()).or(verdict.map(|it| it.to_string())).unwrap_or_default()
            )
        };
        writeln!(io::stdout(), "\n{}", tally.iter().map(count).collect::<Vec<_>>().join(", "))?;
    }
    Ok(status.max(judged))
}

impl Session<'_> {
    fn check_input(&self, input: &Input) -> Result<FileReport> {
        let chosen = Builder { compiler: self.compiler.compiler(), choice: &self.arguments.compiler };
        match input {
            Input::Unreadable(why) => bail!("{why}"),
            Input::Ir(path) if path.extension().is_some_and(|it| it == "mir") => self.check_machine_file(path, chosen),
            Input::Ir(path) => self.check_file(path, chosen),
            Input::Triton(entry) => {
                entry.require_files(chosen.choice.is_builtin())?;
                if let Some(why) = entry.obstacle(&self.arguments.options) {
                    bail!("{} {why}", entry.ir().display());
                }
                let choice = &chosen.choice.for_entry(entry);
                let own = chosen.choice.is_builtin().then(|| choice.open()).transpose()?;
                self.check_file(
                    &entry.ir(),
                    Builder { compiler: own.as_ref().map_or(chosen.compiler, Subject::compiler), choice },
                )
            }
        }
    }

    fn check_file(&self, path: &Path, builder: Builder<'_>) -> Result<FileReport> {
        let llc = self.arguments.compiler.llc.as_deref().or(self.arguments.against.as_deref());
        let program = Program::parse(path, files::read_bytes(path)?, llc, self.arguments.compiler.timeout)?;
        let reducer = program.text.lines().last().and_then(|line| line.strip_prefix(REDUCED_WITH));
        if let Some(name) = reducer.filter(|_| llc.is_none() && self.arguments.compiler.opt.is_none()) {
            let flag = if name.contains(" and ") { "--opt" } else { "--llc" };
            let warning =
                format!("{} was reduced with {}; give {flag} to repeat that", path.display(), printable(name));
            self.progress.aside(|| output::warning(&warning));
        }
        let mut rows = Vec::new();
        let run_lines =
            if self.arguments.run_lines { wavediff_check::options::run_lines(&program.text) } else { Vec::new() };
        if run_lines.is_empty() {
            if self.arguments.run_lines {
                let warning = format!("{} has no RUN: line that runs llc for an AMD GPU", path.display());
                self.progress.aside(|| output::warning(&warning));
            }
            rows = self.check_program(path, &program, builder, &self.arguments.options)?;
        }
        for line in run_lines {
            let mut options = self.arguments.options.or(&line);
            if self.against.is_none() {
                options.llc_args.retain(|flag| builder.choice.takes(flag));
            }
            let mut shown = Options::default();
            (shown.mcpu, shown.level, shown.llc_args) = (options.mcpu.clone(), options.level, options.llc_args.clone());
            shown.wave_size = options.wave_size;
            let label = |row| Row { run_line: Some(shown.to_words().join(" ")), ..row };
            rows.extend(self.check_program(path, &program, builder, &options)?.into_iter().map(label));
        }
        let defined = program.module.functions.values().filter(|function| files::is_defined(function));
        Ok(FileReport { rows, defined: defined.map(|function| function.name.clone()).collect() })
    }

    fn check_program(&self, path: &Path, program: &Program, builder: Builder<'_>, given: &Options) -> Result<Vec<Row>> {
        let (file, module, options) = (path.display().to_string(), &program.module, program.options(given));
        // A name from the command line may be meant for another file. One from the case line cannot be.
        if given.functions.is_empty() {
            files::require_named(module, &options, files::is_defined).context(file.clone())?;
        }
        let mut ids = files::select(module, &options, has_visible_result);
        ids.retain(|&id| files::is_defined(&module.functions[id]));
        let functions: Vec<_> = ids.iter().map(|&id| &module.functions[id]).collect();
        options.validate_in(module, &ids).context(file.clone())?;
        self.progress.aside(|| {
            usage::warn_of_lengths(given, &functions);
            usage::warn_of_small_grid(given, &options);
        });
        let check = |compiler: &dyn Compiler, options: &Options| {
            self.progress.add_work(&file, ids.len());
            check_all(program.source(), &ids, compiler, options, &|| self.progress.advance())
        };
        let mut foreign = options.clone();
        foreign.each_pass = false;
        let own = if builder.choice.object.is_none() && builder.choice.opt.is_none() { &options } else { &foreign };
        let reports: Vec<_> = match &self.baseline {
            None => check(builder.compiler, own).into_iter().map(|report| (report, None, None)).collect(),
            Some(baseline) => {
                self.progress.add_work(&file, ids.len());
                let compilers = [builder.compiler, baseline.compiler()];
                let all = compare_all(program.source(), &ids, compilers, own, &|| self.progress.advance());
                all.into_iter().map(|it| (it.report, Some(it.change), it.baseline)).collect()
            }
        };
        let mut others = self.against.iter().flat_map(|llc| check(llc, &foreign));
        let row = |((report, change, baseline), function): ((Report, _, _), &wavediff::ir::Function)| Row {
            file: file.clone(),
            mcpu: builder.compiler.cpu(function, &options).to_owned(),
            run_line: None,
            against: others.next(),
            command: report.verdict.is_finding().then(|| self.repeat_command(&file, &report, builder, given)),
            report,
            change,
            baseline,
        };
        Ok(reports.into_iter().zip(functions).map(row).collect())
    }

    fn repeat_command(&self, file: &str, report: &Report, builder: Builder<'_>, given: &Options) -> String {
        let file = if file.starts_with('-') && file != "-" { format!("./{file}") } else { file.to_owned() };
        let mut options = given.clone();
        options.functions = vec![report.function.clone()];
        options.schedule = options.schedule.or(report.launch.and_then(|launch| launch.schedule));
        options.llc_args.retain(|flag| builder.choice.takes(flag));
        let words =
            ["wavediff".to_owned(), "check".to_owned(), file].into_iter().chain(self.arguments.compiler.words());
        words
            .chain(options.to_words())
            .map(|word| wavediff_check::options::shell_word(&word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn print(&self, result: &Result<FileReport>, name_files: bool) -> io::Result<()> {
        let out = &mut anstream::stdout().lock();
        match result {
            Err(error) => output::error(error),
            Ok(checked) if self.arguments.json => {
                for row in &checked.rows {
                    output::json(&mut io::stdout(), row)?;
                }
            }
            Ok(checked) => {
                let mut changed = checked.rows.iter().filter(|row| row.change != Some(Change::Unchanged));
                changed.try_for_each(|row| self.print_row(out, row, name_files))?
            }
        }
        Ok(())
    }

    fn print_row(&self, out: &mut impl Write, row: &Row, name_file: bool) -> io::Result<()> {
        let (report, style) = (&row.report, output::style(row.report.verdict));
        let file = if name_file { format!("{} ", row.file) } else { String::new() };
        let run_line = row.run_line.as_ref().map_or(String::new(), |line| format!(" [{line}]"));
        let summary = report.reason.clone().unwrap_or_else(|| coverage(row));
        let line = format!("{file}@{}{run_line}: {summary}", report.function);
        writeln!(out, "{style}{:12}{style:#} {}", report.verdict, printable(&line))?;
        let mut details = Vec::from_iter(report.reason.as_ref().map(|_| coverage(row)));
        details.extend_from_slice(&report.notes);
        details.extend(row.against.as_ref().map(|other| self.contrast(report, other)));
        details.extend(row.change.zip(row.baseline.as_ref()).map(|(change, baseline)| {
            let reason = baseline.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
            format!("{change}: the baseline gives {}{reason}", baseline.verdict)
        }));
        details.extend(row.command.as_ref().map(|command| format!("repeat: {command}")));
        details.iter().try_for_each(|detail| writeln!(out, "{:12} {}", "", printable(detail)))
    }

    fn contrast(&self, first: &Report, second: &Report) -> String {
        let name = self.arguments.against.as_deref().unwrap_or(Path::new("")).display();
        let reason = second.reason.as_deref().unwrap_or_default();
        match (first.verdict, second.verdict) {
            (_, Verdict::Match) if first.agrees() => format!("{name} agrees with the IR too"),
            (_, Verdict::Match) => format!("only {name} agrees with the IR"),
            _ if second.agrees() && !first.agrees() => format!("only {name} agrees with the IR, though {reason}"),
            (Verdict::Mismatch, Verdict::Mismatch) => format!("{name} disagrees with the IR too: {reason}"),
            (_, verdict) => format!("{name} gives {verdict}: {reason}"),
        }
    }
}

/// What was run and judged, in one line.
fn coverage(Row { report, mcpu, .. }: &Row) -> String {
    let has_choice = Chip::from_name(mcpu).is_ok_and(|chip| chip.has_feature(Features::WAVE32));
    let mcpu =
        report.wave_size.filter(|_| has_choice).map_or_else(|| mcpu.clone(), |lanes| format!("{mcpu} wave{lanes}"));
    let Some(launch) = report.launch else { return format!("on {mcpu}") };
    if report.runs == 0 {
        return format!("on {mcpu}, {launch}");
    }
    let runs = if report.runs == 1 { "1 run".to_owned() } else { format!("{} runs", report.runs) };
    let mut line = format!("{} bytes compared in {runs} on {mcpu}, {launch}", report.compared_bytes);
    if !report.results.is_empty() {
        line += &format!("; judged {}", output::list(&report.results));
    }
    let unreached = report.blocks - report.blocks_run;
    if unreached > 0 {
        let lines = if report.unreached_lines.len() == 1 { "line" } else { "lines" };
        line += &format!("; {unreached} of {} blocks never ran", report.blocks);
        line += &format!(", at {lines} {}", output::list(&report.unreached_lines));
    }
    line
}
