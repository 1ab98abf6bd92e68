//! `wavediff check FILE.mir`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use wavediff::triage::Subject;
use wavediff::{Options, Report};
use wavediff_check::machine_file::{check, cpu, names_a_pass};
use wavediff_check::options::machine_run_lines;

use super::{Builder, FileReport, Row, Session};
use crate::files;

impl Session<'_> {
    /// Checks under the passes that the user names, or else under those of each `RUN:` line.
    pub(super) fn check_machine_file(&self, path: &Path, builder: Builder<'_>) -> Result<FileReport> {
        let (file, given) = (path.display().to_string(), &self.arguments.options);
        let Subject::Llc(llc) = &self.compiler else { bail!("{file} is machine IR, which takes --llc and no --opt") };
        ensure!(self.baseline.is_none() && self.against.is_none(), "{file} is machine IR, which takes only one llc");
        let text = String::from_utf8(files::read_bytes(path)?).with_context(|| format!("{file} is not text"))?;
        let mut lines = if names_a_pass(given) { vec![Options::default()] } else { machine_run_lines(&text) };
        lines.retain(|line| names_a_pass(given) || names_a_pass(line));
        ensure!(
            !lines.is_empty(),
            "{file} has no RUN: line that starts llc at a pass; give --llc-arg=-run-pass=NAME or --llc-arg=-start-before=NAME"
        );
        let mut rows = Vec::new();
        for line in lines {
            let options = given.or(&line);
            let row = |report: Report| Row {
                file: file.clone(),
                mcpu: cpu(&options).to_owned(),
                run_line: (!names_a_pass(given)).then(|| line.to_words().join(" ")),
                command: report.verdict.is_finding().then(|| self.repeat_command(&file, &report, builder, &options)),
                report,
                against: None,
                change: None,
                baseline: None,
            };
            rows.extend(check(&text, llc, &options).map_err(|why| anyhow!("{file}: {why}"))?.into_iter().map(row));
        }
        Ok(FileReport { defined: rows.iter().map(|row| row.report.function.clone()).collect(), rows })
    }
}
