//! A summary for people and for CI: a page, a Markdown job summary, JUnit XML and plain lines. The user's text stays
//! text in each.

use std::borrow::Borrow;
use std::time::Duration;

use anyhow::Result;
use askama::Template;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::coverage::{TYPES, Uses, all_operations, expected_types};
use crate::findings::{FINDING_FOLDERS, Finding, folder_name};
use crate::folder::{Folder, read_text};
use crate::ownership::{DASHBOARD, JOB_SUMMARY, JUNIT, ORIGINAL, require_room};
use crate::summary::Summary;
use wavediff_check::{Verdict, printable};
use wavediff_triage::REDUCED;
use wavediff_triage::markdown::{prose, span};

/// The most rows of a table in the job summary. The page has all.
const MARKDOWN_ROWS: usize = 20;
/// The most lines of a reduced case that are shown outside its folder.
const LISTING_LINES: usize = 60;

impl Summary {
    pub(crate) fn write_reports(&self, folder: &Folder) -> Result<()> {
        // A campaign is long enough for a file to have appeared since it started.
        require_room(&folder.path)?;
        let reports = [
            (DASHBOARD, Dashboard { it: self, folder }.render()? + "\n"),
            (JOB_SUMMARY, JobSummary { it: self }.render()? + "\n"),
            (JUNIT, self.junit(folder).to_string()?),
        ];
        reports.iter().try_for_each(|(name, text)| folder.write(name, &printable::page(text)))
    }

    /// The outcome in a few words.
    pub fn headline(&self) -> String {
        let found = match self.findings.len() {
            0 if self.problems.is_empty() => "No new finding".to_owned(),
            0 => "Incomplete, with no new finding".to_owned(),
            count => plural(count as u64, "new finding"),
        };
        let waiting = self.findings.iter().filter(|finding| !finding.triaged).count();
        let caveat = if waiting > 0 { format!(" ({waiting} not yet triaged)") } else { String::new() };
        format!("{found}{caveat} in {}", plural(self.cases, "case"))
    }

    /// All but the new findings and the problems, as labelled lines of plain text.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let mut lines = Vec::new();
        lines.extend(self.known.iter().map(|it| ("known", format!("{} ({})", it.cause, plural(it.cases, "case")))));
        lines.extend(self.fixed.iter().map(|it| ("fixed", format!("{} {}", it.cause, it.note))));
        lines.extend(self.stale.iter().map(|it| ("stale", format!("{}: its case now {}", it.cause, it.state()))));
        lines.extend(self.avoided_line().map(|line| ("avoided", line)));
        lines.extend(self.mended_lines().map(|line| ("fixed", line)));
        lines.extend(self.change_line().map(|line| ("changes", line)));
        let unjudged = self.unjudged.iter().take(3);
        lines.extend(unjudged.map(|it| ("not judged", format!("{} like case {}: {}", it.cases, it.case, it.reason))));
        lines.extend(self.coverage_line().map(|line| ("coverage", line)));
        lines.extend([("verdicts", self.verdict_line()), ("time", self.time_line())]);
        lines
    }

    /// What the baseline gets wrong, and the compiler right.
    fn mended_lines(&self) -> impl Iterator<Item = String> {
        self.mended
            .iter()
            .map(|it| format!("{} like case {}, where the baseline gives: {}", it.cases, it.case, it.reason))
    }

    fn avoided_line(&self) -> Option<String> {
        (self.avoided > 0)
            .then(|| format!("{} with the trigger of a known finding, not checked", plural(self.avoided, "case")))
    }

    fn change_line(&self) -> Option<String> {
        let counts = self.changes.iter().map(|(change, &count)| format!("{} {change}", grouped(count)));
        counts.reduce(|all, next| format!("{all}, {next}"))
    }

    fn verdict_line(&self) -> String {
        let counts = self.verdicts.iter().map(|(verdict, &count)| format!("{} {verdict}", grouped(count)));
        counts.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "none".into())
    }

    fn time_line(&self) -> String {
        let search: f64 = self.shards.iter().map(|shard| shard.search_seconds).sum();
        let triage: f64 = self.shards.iter().map(|shard| shard.triage_seconds).sum();
        let rate = if search > 0.0 { self.cases as f64 / search } else { 0.0 };
        let (clock, search, triage) = (duration(self.seconds()), duration(search), duration(triage));
        format!("{clock}; jobs spent {search} on cases ({rate:.0} a second each) and {triage} on triage")
    }

    fn coverage_line(&self) -> Option<String> {
        let (coverage, blind) = (&self.coverage, &self.blind_spots);
        let part = |hit: usize, missed: usize, what: &str| format!("{hit} of {} {what}", hit + missed);
        let executed = coverage.opcodes.values().flat_map(|counts| counts.keys());
        let executed = executed.collect::<std::collections::BTreeSet<_>>().len();
        let mut parts = vec![
            part(coverage.operations.len(), blind.operations.len(), "IR operations"),
            part(executed, self.opcodes_never_executed().len(), "opcodes"),
        ];
        let fired = coverage.optimizations.len() - blind.optimizations.len();
        parts.extend(
            (!coverage.optimizations.is_empty()).then(|| part(fired, blind.optimizations.len(), "optimizations")),
        );
        let sample = plural(coverage.sampled_cases, "case");
        (coverage.sampled_cases > 0).then(|| format!("{}, in a sample of {sample}", parts.join(", ")))
    }

    /// Those that some sampled chip has and none executed.
    fn opcodes_never_executed(&self) -> Vec<&'static str> {
        let mut never: Vec<&str> = self.blind_spots.opcodes.values().flatten().copied().collect();
        never.retain(|&name| self.coverage.opcodes.values().all(|counts| !counts.contains_key(name)));
        never.sort_unstable();
        never.dedup();
        never
    }

    /// The time of the longest shard.
    fn seconds(&self) -> f64 {
        self.shards.iter().map(|shard| shard.seconds).fold(0.0, f64::max)
    }

    fn percent(&self, count: u64) -> String {
        match 100.0 * count as f64 / self.cases.max(1) as f64 {
            share if count > 0 && share < 0.05 => "under 0.1%".into(),
            share if count < self.cases && share >= 99.95 => "over 99.9%".into(),
            share => format!("{share:.1}%"),
        }
    }

    /// The cases that gave no verdict on the compiler.
    fn unjudged_cases(&self) -> u64 {
        let unjudged = self.verdicts.iter().filter(|(verdict, _)| **verdict != Verdict::Match && !verdict.is_finding());
        unjudged.map(|(_, count)| count).sum()
    }

    fn junit(&self, folder: &Folder) -> Report {
        let case = |class: &str, name: &str, status| {
            let mut case = TestCase::new(name, status);
            case.set_classname(format!("wavediff.{class}"));
            case
        };
        let noted = |mut status: TestCaseStatus, message: &str| {
            status.set_message(message);
            status
        };
        let mut suite = TestSuite::new(format!("wavediff fuzz: {}", self.campaign.compiler));
        let status = match self.problems.is_empty() {
            true => TestCaseStatus::success(),
            false => noted(TestCaseStatus::non_success(NonSuccessKind::Error), &self.problems.join("; ")),
        };
        let mut whole = case("campaign", "the campaign is complete", status);
        let lines = self.lines().into_iter().map(|(label, text)| format!("{label}: {text}\n"));
        whole.set_system_out(lines.collect::<String>());
        suite.add_test_case(whole);
        for finding in &self.findings {
            let mut status = noted(TestCaseStatus::non_success(NonSuccessKind::Failure), &finding.reason);
            let (cases, listing) = (plural(finding.cases, "case"), finding.listing(folder).unwrap_or_default());
            status.set_type(finding.verdict.to_string());
            status.set_description(format!("{cases}; {} ({})\n{listing}", finding.folder, finding.build));
            suite.add_test_case(case("findings", &finding.cause, status));
        }
        for finding in &self.known {
            let status = noted(TestCaseStatus::skipped(), finding.known.as_deref().unwrap_or_default());
            suite.add_test_case(case("known", &finding.cause, status));
        }
        suite.add_test_cases(self.fixed.iter().map(|entry| case("fixed", &entry.cause, TestCaseStatus::success())));
        suite.add_property(("seed".to_owned(), self.campaign.seed.to_string()));
        suite.add_property(("cases".to_owned(), self.cases.to_string()));
        let mut report = Report::new("wavediff");
        report.set_time(Duration::try_from_secs_f64(self.seconds()).unwrap_or_default()).add_test_suite(suite);
        report
    }
}

impl Finding {
    /// The file to open first, relative to the campaign's folder.
    pub fn entry_file(&self) -> String {
        format!("{}/{}", self.folder, if self.instructions.is_some() { "report.html" } else { ORIGINAL })
    }

    /// How far triage came.
    pub fn state(&self) -> String {
        match (self.instructions, &self.trouble) {
            (Some(count), _) => format!("Reduced to {}.", plural(count as u64, "instruction")),
            (None, Some(trouble)) => trouble.clone(),
            (None, None) => "Not yet triaged.".into(),
        }
    }

    /// The start of the reduced case.
    fn listing(&self, folder: &Folder) -> Option<String> {
        let text = read_text(&folder.path.join(&self.folder).join(REDUCED)).ok()?;
        let cut = text.lines().nth(LISTING_LINES).map(|_| "...");
        Some(text.lines().take(LISTING_LINES).chain(cut).collect::<Vec<_>>().join("\n"))
    }
}

#[derive(Template)]
#[template(path = "dashboard.html")]
struct Dashboard<'a> {
    it: &'a Summary,
    folder: &'a Folder,
}

/// A cell in the table of operations by type.
struct Cell {
    class: &'static str,
    text: &'static str,
    title: String,
}

impl Dashboard<'_> {
    fn finding_lists(&self) -> Vec<(&'static str, &[Finding])> {
        let (triaged, waiting) = self.it.findings.split_at(self.it.findings.partition_point(|it| it.triaged));
        let lists = [
            ("New findings", triaged),
            ("Not yet triaged, by signature", waiting),
            ("Known findings", &*self.it.known),
        ];
        lists.into_iter().filter(|(_, findings)| !findings.is_empty()).collect()
    }

    fn operations(&self) -> Vec<(String, Vec<Cell>)> {
        let row = |name: String| {
            let types = self.it.coverage.operations.get(&name)?;
            let cell = |(index, ty): (usize, &&str)| {
                let Uses { uniform, divergent } = types.get(*ty).copied().unwrap_or_default();
                let (class, text) = match (uniform > 0, divergent > 0) {
                    (true, true) => ("both", "UD"),
                    (true, false) => ("half", "U"),
                    (false, true) => ("half", "D"),
                    _ if expected_types(&name).contains(&index) => ("none", "0"),
                    _ => return Cell { class: "", text: "", title: String::new() },
                };
                Cell {
                    class,
                    text,
                    title: format!("{name}, {ty}: uniform in {uniform} cases, divergent in {divergent}"),
                }
            };
            Some((name.clone(), TYPES.iter().enumerate().map(cell).collect()))
        };
        all_operations().filter_map(row).collect()
    }

    /// For each chip, the number of opcodes that were executed, and the others.
    fn chips(&self) -> Vec<(&str, usize, Vec<&'static str>)> {
        let executed = |chip: &str| self.it.coverage.opcodes.get(chip).map_or(0, |counts| counts.len());
        let chips = self.it.blind_spots.opcodes.iter();
        chips.map(|(chip, never)| (&**chip, executed(chip), never.iter().copied().collect())).collect()
    }
}

#[derive(Template)]
#[template(path = "summary.md", escape = "none")]
struct JobSummary<'a> {
    it: &'a Summary,
}

/// A code span for a table's cell, which a bare `|` would end even there.
fn cell(text: impl ToString) -> String {
    match text.to_string() {
        text if text.is_empty() || text.contains('|') => prose(text),
        text => span(text),
    }
}

// Templates pass most values by reference.
fn plural(count: impl Borrow<u64>, noun: &str) -> String {
    let count = *count.borrow();
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

fn grouped(count: impl Borrow<u64>) -> String {
    indicatif::HumanCount(*count.borrow()).to_string()
}

fn duration(seconds: impl Borrow<f64>) -> String {
    let seconds = *seconds.borrow();
    match seconds {
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}
