//! Runs the commands in the Markdown pages. `docs/architecture.md` states the rules.

mod cargo;
mod page;
mod synopsis;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use process_control::{ChildExt, Control};
use rayon::prelude::*;

use self::page::{Example, Mark, Page};
use crate::command::{ROOT, WAVEDIFF, find, is_installed};

/// What a page's folder takes from the checkout.
const COPIED: [&str; 6] = [".github/known", "corpus", "examples", "reports", "scripts", "compiler/tests"];
/// What `bug.ll` stands for.
const BUG: &str = "corpus/miscompiles/sdwa-ashr-i16-zext.ll";
/// The most cases of a campaign.
const CASES: u64 = 8;
/// When a command that is marked as long is stopped.
const PATIENCE: Duration = Duration::from_secs(2);

fn files_below(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(Path::new(ROOT).join(folder)).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn pages() -> Vec<Page> {
    let files = ["README.md", "docs", "corpus", "scripts", "benches"].into_iter().flat_map(files_below);
    files.filter(|path| path.extension().is_some_and(|it| it == "md")).map(Page::read).collect()
}

/// Applies a check to every page, and reports all that fail.
fn check_pages(check: impl Fn(&Page) -> Result<()> + Sync) {
    let describe = |page: &Page| check(page).err().map(|error| format!("{}: {error:#}\n", page.path.display()));
    let failures: String = pages().par_iter().filter_map(describe).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_command_in_a_block_runs() {
    assert!(pages().iter().flat_map(|page| &page.examples).count() > 20);
    check_pages(run_page);
}

#[test]
fn every_command_in_the_prose_exists() {
    check_pages(|page| page.spans.iter().try_for_each(|span| synopsis::check(span).context(span.clone())));
}

#[test]
fn every_link_leads_to_a_file() {
    check_pages(|page| {
        let local = page.links.iter().filter(|link| !link.contains("://"));
        for file in local.filter_map(|link| link.split('#').next()) {
            ensure!(page.path.parent().unwrap().join(file).exists(), "there is no {file}");
        }
        Ok(())
    });
}

#[test]
fn a_wrong_page_is_noticed() {
    let run = |text: &str| run_page(&Page::parse(PathBuf::new(), text));
    let session = |output: &str| format!("```console\n$ wavediff check \\\n    examples/tour.ll\n{output}\n```");
    run(&session("match ... @collatz: ...\n...\n3 match")).unwrap();
    assert!(run(&session("...\n4 match")).is_err());
    assert!(run(&session("match ... @collatz: ...\n3 match")).is_err());
    for command in ["wavediff check absent.ll", "false", "cargo test --test absent", "cargo fuzz run absent"] {
        assert!(run(&format!("```sh\n{command}\n```")).is_err(), "{command}");
    }
    assert!(run("<!-- needs a GPU -->\n```sh\nssh gpu wavediff check --absent\n```").is_err());
}

fn run_page(page: &Page) -> Result<()> {
    let folder = tempfile::tempdir()?;
    if !page.examples.is_empty() {
        furnish(folder.path())?;
    }
    for example in &page.examples {
        // Later commands may need what this one makes.
        if !tools_of(&example.command).all(is_installed) {
            break;
        }
        run(example, folder.path()).with_context(|| format!("`{}`", example.command))?;
    }
    Ok(())
}

fn furnish(folder: &Path) -> Result<()> {
    for file in COPIED.into_iter().flat_map(files_below) {
        let copy = folder.join(file.strip_prefix(ROOT)?);
        std::fs::create_dir_all(copy.parent().unwrap())?;
        std::fs::copy(file, copy)?;
    }
    std::fs::copy(folder.join(BUG), folder.join("bug.ll"))?;
    std::fs::create_dir_all(folder.join("build/bin"))?;
    Ok(find("llc-22").map_or(Ok(()), |llc| std::os::unix::fs::symlink(llc, folder.join("build/bin/llc")))?)
}

/// The programs of LLVM that a command names.
fn tools_of(command: &str) -> impl Iterator<Item = &str> {
    let words = command.split([' ', '=']).map(|word| if word == "build/bin/llc" { "llc-22" } else { word });
    words.filter(|word| {
        word.rsplit_once('-').is_some_and(|(tool, release)| {
            (["llc", "opt", "clang", "ld.lld"].contains(&tool) || tool.starts_with("llvm-"))
                && release.parse::<u32>().is_ok()
        })
    })
}

fn run(example: &Example, folder: &Path) -> Result<()> {
    let runnable = if example.mark == Mark::Needs { None } else { cargo::resolve(&example.command)? };
    let Some(command) = runnable.map(|command| scaled(&command)) else {
        eprintln!("checked, but not run: {}", example.command);
        return synopsis::check(&example.command);
    };
    let path = format!("{}:{}", Path::new(WAVEDIFF).parent().unwrap().display(), std::env::var("PATH")?);
    let mut bash = Command::new("bash");
    bash.args(["-c", &command]).current_dir(folder).env("PATH", path).env("NO_COLOR", "1");
    // The nightly script would take today's date.
    bash.env("NIGHTLY_SEED", "1");
    let mut child =
        bash.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?.controlled_with_output();
    if example.mark == Mark::Long {
        child = child.time_limit(PATIENCE).terminate_for_timeout();
    }
    let Some(output) = child.wait()? else { return Ok(()) };
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
    let is_finding = output.status.code() == Some(1) && command.starts_with("wavediff ");
    let is_undecided = output.status.code() == Some(3) && example.shows("inconclusive");
    ensure!(output.status.success() || is_finding || is_undecided, "{}\n{printed}", output.status);
    ensure!(example.allows(&printed), "the page should show:\n{printed}");
    Ok(())
}

/// A command whose campaigns are short, and take the same cases on any machine.
fn scaled(command: &str) -> String {
    let command = command.replace("--seconds", "--cases").replace("--cases=", "--cases ");
    if !command.contains("--cases ") {
        return command.replace("wavediff fuzz", &format!("wavediff fuzz --cases {CASES}"));
    }
    let words: Vec<&str> = command.split(' ').collect();
    let cap = |(previous, word): (&&str, &&str)| match (*previous, word.parse::<u64>()) {
        ("--cases", Ok(cases)) => cases.min(CASES).to_string(),
        _ => (*word).to_owned(),
    };
    std::iter::once(&"").chain(&words).zip(&words).map(cap).collect::<Vec<_>>().join(" ")
}

#[test]
fn long_runs_are_scaled_down() {
    assert_eq!(scaled("wavediff fuzz --seconds 600 --seed 99"), "wavediff fuzz --cases 8 --seed 99");
    assert_eq!(scaled("wavediff fuzz --cases=5"), "wavediff fuzz --cases 5");
    assert_eq!(scaled("wavediff fuzz --out x"), "wavediff fuzz --cases 8 --out x");
}
