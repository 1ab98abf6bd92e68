//! `wavediff compile`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wavediff::ir::Linkage;
use wavediff::{Builtin, Job, Options};

use crate::files::{self, Program};
use crate::{Status, output};

const EXAMPLES: &str = "\
Examples:
  wavediff compile kernel.ll                      write kernel.o
  wavediff compile kernel.ll -S --mcpu gfx90a     print assembly
  wavediff compile kernel.ll -S --disable abs16 --print-after structurize -o kernel.s";

/// The options that say how to run, not how to build.
const NOT_FOR_COMPILING: [&str; 10] =
    ["llc_args", "each_pass", "grid", "block", "arguments", "lengths", "lds", "seed", "runs", "steps"];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(|arg| if NOT_FOR_COMPILING.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }))]
pub(crate) struct Arguments {
    /// LLVM IR, or - for standard input
    file: PathBuf,
    /// Write assembly, not a code object
    #[arg(short = 'S')]
    assembly: bool,
    /// Where to write; - is standard output [default: the file's name with .o, and standard output with -S]
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub(crate) fn main(arguments: &Arguments) -> Result<Status> {
    let program = Program::parse(&arguments.file, files::read_bytes(&arguments.file)?, None)?;
    let module = &program.module;
    let options = &mut program.options(&arguments.options);
    // The functions of a case line are those to check, and the object is to hold the whole file.
    options.functions.clone_from(&arguments.options.functions);
    files::require_named(module, options, files::is_defined)?;
    let mut roots = files::select(module, options, |it| files::is_defined(it) && it.linkage != Linkage::Internal);
    if roots.is_empty() {
        roots = files::select(module, options, files::is_defined);
    }
    ensure!(!roots.is_empty(), "{} defines no function", arguments.file.display());
    let cpu = |index: usize| options.cpu_of(&module.functions[roots[index]]);
    if let Some(other) = (1..roots.len()).map(cpu).find(|other| *other != cpu(0)) {
        bail!("the functions are for different chips, {} and {other}; choose one with --mcpu", cpu(0));
    }
    let built = Job::new(program.source(), &roots, options).and_then(|job| Builtin::program(&job));
    match built {
        Ok(built) => {
            write(arguments, &if arguments.assembly { built.assembly().into_bytes() } else { built.object() })?;
            // The process is about to end, which frees them much faster.
            std::mem::forget((built, program));
        }
        Err(failure) => {
            let status = failure.verdict.into();
            output::error(&anyhow::Error::from(failure).context(arguments.file.display().to_string()));
            return Ok(status);
        }
    }
    Ok(Status::Success)
}

fn write(arguments: &Arguments, bytes: &[u8]) -> Result<()> {
    let name = arguments.file.file_name().filter(|name| !arguments.assembly && *name != "-");
    let path = arguments.output.clone().or(name.map(|name| Path::new(name).with_extension("o")));
    match path.filter(|path| path != "-") {
        Some(path) => std::fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display())),
        None => {
            ensure!(
                arguments.assembly || !io::stdout().is_terminal(),
                "a code object is not text; name a file with -o"
            );
            Ok(io::stdout().write_all(bytes)?)
        }
    }
}
