//! `wavediff man`: one page for the command and all its subcommands.

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::Status;

pub(crate) fn main(command: Command) -> Result<Status> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    Roff::new().control("SH", ["DESCRIPTION"]).to_writer(&mut page)?;
    write_examples(&command, &mut page)?;
    for subcommand in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        write_subcommand(subcommand, &mut page)?;
    }
    io::stdout().write_all(&page)?;
    Ok(Status::Success)
}

/// What would be the sections of a page of its own are subsections here.
fn write_subcommand(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let (man, mut sections) = (Man::new(command.clone()), Vec::new());
    man.render_description_section(&mut sections)?;
    man.render_synopsis_section(&mut sections)?;
    write_examples(command, &mut sections)?;
    man.render_options_section(&mut sections)?;
    let heading = format!("WAVEDIFF {}", command.get_name().to_uppercase());
    Roff::new().control("SH", [&*heading]).to_writer(page)?;
    page.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())
}

/// Their columns are kept, which roff would fill.
fn write_examples(command: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else { return Ok(()) };
    let mut roff = Roff::new();
    roff.control("PP", []).control("nf", []).text([roman(examples.to_string())]).control("fi", []).to_writer(page)
}
