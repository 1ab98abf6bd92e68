//! The size of the built-in compiler's code beside llc's, over the functions on which both match the IR.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::Bench;
use crate::row::{Bound, Row, rounded};

/// A line of `wavediff check --json`.
#[derive(Deserialize)]
struct Line {
    file: String,
    function: String,
    verdict: wavediff::Verdict,
    instructions: Option<u32>,
    vgprs: Option<u32>,
}

/// The instructions and the VGPRs of each function that matches.
fn sizes(command: &mut Command, files: &[PathBuf]) -> Result<HashMap<(String, String), [u32; 2]>> {
    let output = command.args(["--json", "--runs", "1"]).args(files).stderr(Stdio::null()).output()?;
    let lines: Vec<Line> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?;
    let matches = lines.into_iter().filter(|line| line.verdict == wavediff::Verdict::Match);
    Ok(matches.filter_map(|line| Some(((line.file, line.function), [line.instructions?, line.vgprs?]))).collect())
}

pub(crate) fn rows(bench: &Bench, folder: &Path, every: usize) -> Result<Vec<Row>> {
    let entries: Vec<_> = WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let paths = entries.into_iter().map(walkdir::DirEntry::into_path);
    let files: Vec<PathBuf> = paths.filter(|path| path.extension() == Some("ll".as_ref())).step_by(every).collect();
    let ours = sizes(Command::new(&bench.wavediff).arg("check"), &files)?;
    let theirs = sizes(Command::new(&bench.wavediff).args(["check", "--llc"]).arg(&bench.llc), &files)?;
    let pairs: Vec<_> = ours.iter().filter_map(|(key, ours)| Some([ours, theirs.get(key)?])).collect();
    ensure!(!pairs.is_empty(), "no function below {} matches under both compilers", folder.display());
    let row = |(column, name): (usize, &str)| {
        // Adding one keeps a function without VGPRs from deciding the mean.
        let logarithms = |side: usize| pairs.iter().map(move |pair| f64::from(pair[side][column] + 1).ln());
        let [ours, theirs] = [0, 1].map(|side| (logarithms(side).sum::<f64>() / pairs.len() as f64).exp());
        Row {
            what: format!("{name} plus one, geometric mean of {} functions", pairs.len()),
            measured: rounded(ours),
            beside: format!("`llc -O2`: {}", rounded(theirs)),
            figure: ours / theirs,
            unit: "×",
            bound: Bound::AtMost(1.15),
        }
    };
    Ok(["instructions", "VGPRs"].into_iter().enumerate().map(row).collect())
}
