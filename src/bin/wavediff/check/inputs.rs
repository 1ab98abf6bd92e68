//! What the paths on the command line of `check` stand for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use wavediff::Options;

use crate::{output, triton};

/// One thing to check.
pub(super) enum Input {
    Ir(PathBuf),
    Triton(triton::Entry),
    /// A part of a folder that cannot be listed, with the reason.
    Unreadable(String),
}

/// A folder stands for every `.ll` and every kernel of Triton's below it.
pub(super) fn expand(paths: &[PathBuf], given: &Options) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => inputs.extend(below(path, given)?),
            false => inputs.push(triton::Entry::of(path).map_or_else(|| Input::Ir(path.clone()), Input::Triton)),
        }
    }
    // A kernel's `.llir` and `.hsaco` both stand for it.
    let mut seen = FxHashSet::default();
    inputs.retain(|input| !matches!(input, Input::Triton(entry) if !seen.insert(entry.ir())));
    Ok(inputs)
}

fn below(folder: &Path, given: &Options) -> Result<Vec<Input>> {
    let (mut inputs, mut skipped) = (Vec::new(), BTreeMap::<String, Vec<PathBuf>>::new());
    for found in triton::files_below(folder) {
        match found {
            Err(error) => inputs.push(Input::Unreadable(error.to_string())),
            Ok(path) if path.extension().is_some_and(|it| it == "ll") => inputs.push(Input::Ir(path)),
            Ok(path) => {
                let Some(entry) = triton::Entry::in_folder(&path) else { continue };
                match entry.obstacle(given) {
                    Some(why) => skipped.entry(why).or_default().push(entry.ir()),
                    None => inputs.push(Input::Triton(entry)),
                }
            }
        }
    }
    for (why, files) in &skipped {
        let others = if files.len() > 1 { format!(", and {} more like it", files.len() - 1) } else { String::new() };
        output::warning(&format!("skipped {}, which {why}{others}", files[0].display()));
    }
    ensure!(!inputs.is_empty(), "there is no .ll file below {}, and no kernel of Triton's to check", folder.display());
    Ok(inputs)
}
