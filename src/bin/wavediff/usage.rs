//! Advice on command lines that were written for llc, or whose options cannot take effect.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{bail, ensure};
use clap::Args;
use clap::error::{ContextKind, ContextValue};
use wavediff::ir::{Function, Type};
use wavediff::{Extent, Options};
use wavediff_check::options::shell_word;

use crate::{CompilerChoice, output};

/// Reads the command line, or exits with clap's message and a better tip where there is one.
pub(crate) fn parse<T: clap::Parser>() -> T {
    T::try_parse().unwrap_or_else(|mut error| {
        if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
            && Path::new(word).exists()
        {
            let tip = format!("to check it, run `wavediff check {}`", shell_word(word));
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        } else if let Some(flag) = llc_flag(&error) {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip_for(&flag).into()]));
            error.insert(ContextKind::InvalidArg, ContextValue::String(flag));
        }
        error.exit()
    })
}

/// The long flag with one dash that clap took for several short ones.
fn llc_flag(error: &clap::Error) -> Option<String> {
    let ContextValue::String(short) = error.get(ContextKind::InvalidArg)? else { return None };
    let is_short = error.kind() == clap::error::ErrorKind::UnknownArgument && !short.starts_with("--");
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut own = words.windows(2).filter(|pair| pair[0] != "--llc-arg" && pair[0] != "--opt-arg").map(|pair| &pair[1]);
    own.find(|word| is_short && word.starts_with(short) && *word != short).cloned()
}

fn tip_for(flag: &str) -> String {
    match flag_of(flag) {
        "-mcpu" => format!("write `-{flag}`"),
        "-mtriple" | "-march" | "-filetype" => "leave it out: wavediff sets it".into(),
        _ => format!("to pass it to llc, write `{}`", shell_word(&format!("--llc-arg={flag}"))),
    }
}

/// The words of the options that only the built-in compiler takes.
pub(crate) fn builtin_words(options: &Options) -> Vec<String> {
    let command = Options::augment_args(clap::Command::new("options"));
    let own = command.get_arguments().filter(|arg| arg.get_help_heading() == Some("Built-in compiler"));
    let flags: Vec<String> = own.filter_map(|arg| Some(format!("--{}", arg.get_long()?))).collect();
    options.to_words().into_iter().filter(|word| flags.iter().any(|flag| flag == flag_of(word))).collect()
}

fn flag_of(word: &str) -> &str {
    word.split_once('=').map_or(word, |(flag, _)| flag)
}

/// Fails if no llc gets the flags of `--llc-arg`. With `--object`, those for floats say how it was built.
pub(crate) fn require_use_of_llc_args(options: &Options, compiler: &CompilerChoice) -> anyhow::Result<()> {
    require_use_of_opt_args(options, compiler)?;
    match options.llc_args.iter().find(|flag| !compiler.takes(flag)) {
        Some(flag) if compiler.object.is_some() => bail!("--object takes only llc's flags for floats, not `{flag}`"),
        Some(_) => bail!("--llc-arg needs --llc"),
        None => Ok(()),
    }
}

pub(crate) fn require_use_of_opt_args(options: &Options, compiler: &CompilerChoice) -> anyhow::Result<()> {
    ensure!(compiler.opt.is_some() || options.opt_args.is_empty(), "--opt-arg needs --opt");
    Ok(())
}

/// Says of each of `flags` that the options give that it has no effect, and why. `-O` stands for any level.
pub(crate) fn warn_of(options: &Options, flags: &[&str], why: &str) {
    let words = options.to_words();
    let is_given =
        |flag: &&&str| words.iter().any(|word| **flag == if word.starts_with("-O") { "-O" } else { flag_of(word) });
    flags.iter().filter(is_given).for_each(|flag| warn(flag, why));
}

/// The same for the options that only the built-in compiler takes.
pub(crate) fn warn_of_builtin(options: &Options) {
    for flag in builtin_words(options).iter().map(|word| flag_of(word)).collect::<BTreeSet<_>>() {
        warn(flag, "is for the built-in compiler");
    }
}

/// The same for the options that the compiler under test does not take.
pub(crate) fn warn_of_unused(options: &Options, compiler: &CompilerChoice) {
    if !compiler.has_builtin_back_end() {
        warn_of_builtin(options);
    }
    if compiler.object.is_some() {
        warn_of(options, &["-O"], "is for building");
    }
}

/// The same for each `--bytes` that names no parameter with a buffer.
pub(crate) fn warn_of_lengths(options: &Options, functions: &[&Function]) {
    for length in &options.lengths {
        let types = functions.iter().filter_map(|it| Some(it[it.params[length.key.position(it)?].value].ty));
        // A vector of integers may be a buffer resource.
        let is_number = |ty: Type| matches!(ty, Type::Scalar(_)) && !ty.is_pointer() && ty.bits() < 128;
        if types.map(is_number).reduce(|a, b| a && b) == Some(true) {
            warn(&format!("--bytes {length}"), "is for a pointer");
        }
    }
}

/// Says so if the grid on the command line looks like a count of groups. `options` are those that take effect.
pub(crate) fn warn_of_small_grid(given: &Options, options: &Options) {
    if let Some((grid, block)) = given.grid.zip(options.block).filter(|(grid, block)| grid.0[0] < block.0[0]) {
        let whole = Extent(std::array::from_fn(|axis| grid.0[axis].saturating_mul(block.0[axis])));
        output::warning(&format!(
            "--grid counts work-items, so {grid} is less than one group of {block}; for so many groups, give --grid {whole}"
        ));
    }
}

fn warn(flag: &str, why: &str) {
    output::warning(&format!("{flag} {why}, and has no effect here"));
}
