//! `wavediff run`.

mod trace;

use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use wavediff::ir::{Function, FunctionId, Module, Type};
use wavediff::isa::Chip;
use wavediff::{Binary, Build, Failure, Job, Options, Output, Prebuilt};

use crate::files::{self, Program};
use crate::output::{self, printable};
use crate::{CompilerChoice, Status, triton, usage};

const EXAMPLES: &str = "\
Examples:
  wavediff run kernel.ll --block 8 --arg in=u32:1,2,3     interpret the IR
  wavediff run kernel.ll --llc llc-22 --arg in=u32:1,2,3  emulate what llc makes of it
  wavediff run kernel.hsaco --arg 1=f32:0.5 --arg 2=64    emulate a code object";

const VALUES_PER_LINE: usize = 8;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// LLVM IR, a code object, a HIP program, library or object, a Triton kernel's folder, or - for standard input
    #[arg(value_parser = triton::file_or_kernel())]
    file: PathBuf,
    /// Print one JSON object a line for each function
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trace: trace::Tracing,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    compiler: CompilerChoice,
}

pub(crate) fn main(arguments: &Arguments) -> Result<Status> {
    let bytes = files::read_bytes(&arguments.file)?;
    usage::warn_of(&arguments.options, &["--runs"], "is for a check");
    if bytes.starts_with(&object::elf::ELFMAG) || Prebuilt::is_bundle(&bytes) {
        return run_kernels(arguments, bytes);
    }
    usage::require_use_of_llc_args(&arguments.options, &arguments.compiler)?;
    usage::warn_of_unused(&arguments.options, &arguments.compiler);
    let interprets = arguments.compiler.is_builtin() && !arguments.trace.trace;
    if interprets {
        usage::warn_of_builtin(&arguments.options);
        usage::warn_of(&arguments.options, &["-O"], "is for building");
    } else if arguments.compiler.is_builtin() {
        usage::warn_of(&arguments.options, &["--each-pass"], "is for a check");
    }
    let CompilerChoice { llc, timeout, .. } = &arguments.compiler;
    let program = Program::parse(&arguments.file, bytes, llc.as_deref(), *timeout)?;
    let (module, options) = (&program.module, &program.options(&arguments.options));
    let compiler = arguments.compiler.open()?;
    run_each(arguments, module, options, files::is_defined, |id, notes| match interprets {
        true => wavediff_check::run::interpret_noting(module, id, options, notes),
        false => arguments.trace.run(
            module,
            id,
            &Job::new(program.source(), &[id], options)?.build(compiler.compiler())?,
            options,
            notes,
        ),
    })
}

/// Runs the kernels of a file of machine code. Of several with one name, that is the first for the target.
fn run_kernels(arguments: &Arguments, bytes: Vec<u8>) -> Result<Status> {
    ensure!(arguments.compiler.is_builtin(), "a code object is already built, so it takes no --llc or --object");
    let (given, file) = (&arguments.options, arguments.file.display().to_string());
    let metadata = triton::Entry::of(&arguments.file).map(|entry| entry.metadata()).transpose()?.flatten();
    let options = &metadata.map_or_else(|| given.clone(), |metadata| metadata.complete(given));
    let prebuilt = Prebuilt::new(bytes);
    let (mut module, mut builds, mut homes) = (Module::default(), Vec::new(), FxHashMap::default());
    for object in prebuilt.code_objects(given.mcpu.as_deref()).context(file.clone())? {
        let kernels = wavediff_check::run::kernel_signatures(object).context(file.clone())?;
        let build = Build::load(&Binary::new(object.to_vec()), &kernels, &[])?;
        let chip = build.chip();
        if let Some(chosen) = given.mcpu.as_ref().filter(|chosen| Chip::from_name(chosen).ok() != Some(chip)) {
            bail!("{file} is for {chip}, not for --mcpu {chosen}");
        }
        for kernel in kernels.functions.values() {
            if let Entry::Vacant(home) = homes.entry(kernel.name.clone()) {
                home.insert(builds.len());
                module.functions.push(kernel.clone());
            }
        }
        builds.push(build);
    }
    usage::warn_of_builtin(given);
    usage::warn_of(given, &["-O", "--llc-arg", "--waive"], "is for building");
    run_each(
        arguments,
        &module,
        options,
        |_| true,
        |id, notes| arguments.trace.run(&module, id, &builds[homes[&module.functions[id].name]], options, notes),
    )
}

fn run_each(
    arguments: &Arguments,
    module: &Module,
    options: &Options,
    can_run: impl Fn(&Function) -> bool,
    run: impl Fn(FunctionId, &mut Vec<String>) -> Result<Vec<Output>, Failure>,
) -> Result<Status> {
    files::require_named(module, options, &can_run)?;
    let ids = files::select(module, options, |it| can_run(it) && (!it.has_body() || wavediff::has_visible_result(it)));
    ensure!(!ids.is_empty(), "{} has nothing to run", arguments.file.display());
    options.validate_in(module, &ids)?;
    usage::warn_of_lengths(&arguments.options, &ids.iter().map(|&id| &module.functions[id]).collect::<Vec<_>>());
    usage::warn_of_small_grid(&arguments.options, options);
    let (mut status, out) = (Status::Success, &mut io::BufWriter::new(anstream::stdout().lock()));
    for id in ids {
        let mut notes = Vec::new();
        let (name, result) = (&module.functions[id].name, run(id, &mut notes));
        notes.iter().for_each(|note| output::warning(&printable(&format!("@{name}: {note}"))));
        status = status.max(result.as_ref().map_or_else(|failure| failure.verdict.into(), |_| Status::Success));
        match result {
            Ok(outputs) if arguments.json => {
                output::json(out, &serde_json::json!({"function": name, "results": outputs}))?
            }
            Ok(outputs) => {
                writeln!(out, "@{}", printable(name))?;
                outputs.iter().try_for_each(|output| print(out, output))?;
            }
            Err(Failure { verdict, reason, .. }) if arguments.json => {
                output::json(out, &serde_json::json!({"function": name, "verdict": verdict, "reason": reason}))?;
            }
            Err(Failure { verdict, reason, .. }) => {
                let style = output::style(verdict);
                writeln!(out, "@{} {style}{verdict}{style:#}: {}", printable(name), printable(&reason))?;
            }
        }
    }
    out.flush()?;
    Ok(status)
}

fn print(out: &mut impl Write, output: &Output) -> io::Result<()> {
    let lane = output.lane.map_or(String::new(), |lane| format!(" lane {lane}"));
    let element_bytes = output.bytes.len() / output.elements.len().max(1);
    for (line, elements) in output.elements.chunks(VALUES_PER_LINE).enumerate() {
        let offset = output.offset + (line * VALUES_PER_LINE * element_bytes) as i64;
        let ty =
            elements.iter().flatten().next().map_or(String::new(), |element| format!(" {}", Type::Scalar(element.ty)));
        let values: Vec<String> = elements.iter().map(|it| it.map_or("?".to_owned(), |it| it.value())).collect();
        writeln!(out, "  {}{offset:+}{lane}:{ty} {}", printable(&output.argument), values.join(" "))?;
    }
    Ok(())
}
