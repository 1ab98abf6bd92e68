//! Advice on command lines that were written for llc, or whose options cannot take effect.

use std::collections::BTreeSet;
use std::path::Path;

use clap::Args;
use clap::error::{ContextKind, ContextValue};
use wavediff::{Options, shell_word};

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
    let mut own = words.windows(2).filter(|pair| pair[0] != "--llc-arg").map(|pair| &pair[1]);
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

/// Says which options only the built-in compiler takes, if another compiler is under test.
pub(crate) fn warn_of_unused(options: &Options, compiler: &CompilerChoice) {
    let words = if compiler.is_builtin() { Vec::new() } else { builtin_words(options) };
    for flag in words.iter().map(|word| flag_of(word)).collect::<BTreeSet<_>>() {
        output::warning(&format!("{flag} is for the built-in compiler, and has no effect here"));
    }
}
