//! Checks a command without running it: each subcommand, option and target that it names must exist.

use anyhow::{Result, ensure};

use crate::command::wavediff;

pub(super) fn check(text: &str) -> Result<()> {
    for command in text.split([';', '|', '&']) {
        let words: Vec<&str> = command.split([' ', '[', ']', '\'', '"']).filter(|word| !word.is_empty()).collect();
        match &words[words.iter().position(|word| ["cargo", "wavediff"].contains(word)).unwrap_or(0)..] {
            ["cargo", arguments @ ..] => super::cargo::check(arguments)?,
            ["wavediff", arguments @ ..] => check_options(arguments)?,
            _ => {}
        }
    }
    Ok(())
}

fn check_options(arguments: &[&str]) -> Result<()> {
    let subcommand = arguments.first().filter(|word| word.starts_with(|c: char| c.is_ascii_lowercase()));
    let help = wavediff(&subcommand.copied().into_iter().chain(["--help"]).collect::<Vec<_>>(), "");
    ensure!(help.status == 0, "{}", help.errors);
    let known: Vec<&str> = help.out.split([' ', '\n', ',', '[', '=']).collect();
    for option in arguments.iter().filter(|word| word.starts_with("--")).filter_map(|word| word.split('=').next()) {
        // Only a build with planted faults lists the option that chooses one.
        ensure!(known.contains(&option) || option == "--fault", "there is no option {option}");
    }
    Ok(())
}
