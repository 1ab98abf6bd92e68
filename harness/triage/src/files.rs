//! The files in a report's folder, and how they are told from a stranger's.

use std::io;
use std::path::Path;

use crate::Specimen;
use wavediff_check::overwrite::{has_all, has_fields, require_ours};
use wavediff_check::{Options, atomic_file};

/// The name of the reduced case in a report's folder.
pub const REDUCED: &str = "reduced.ll";
pub(crate) const JSON: &str = "report.json";
pub(crate) const MARKDOWN: &str = "report.md";
pub(crate) const PAGE: &str = "report.html";
pub(crate) const TEST: &str = "llvm-test.ll";
/// The names of a report's files.
pub const REPORT_FILES: [&str; 5] = [REDUCED, JSON, MARKDOWN, PAGE, TEST];

/// What starts the last line of a case that was reduced against an llc, before that llc's name.
pub const REDUCED_WITH: &str = "; reduced with ";
/// A line of the reduced case, which an interrupted triage leaves without a report beside it.
const STAMP: &str = "; written by wavediff triage";
/// What the test for LLVM says of itself.
pub(crate) const TEST_STAMP: &str = "Reduced by wavediff triage.";
/// What both forms of a report say.
const METHOD: &str = "The expected values come from interpreting the IR, and the actual ones from emulating";

/// Fails if a folder has a file of this name that is not a report's.
pub fn require_report_file(folder: &Path, name: &str) -> io::Result<()> {
    let is_json = |contents: &[u8]| has_fields(contents, &["format_version", "blame", "variants"]);
    // `llvm-reduce` calls its output `reduced.ll` too, and drops all comments.
    let is_reduced = |contents: &[u8]| {
        let has_case_line = str::from_utf8(contents).is_ok_and(|text| Options::from_case_line(text) != Ok(None));
        let has_report = || std::fs::read(folder.join(JSON)).is_ok_and(|report| is_json(&report));
        has_case_line && (has_all(contents, &[STAMP]) || has_report())
    };
    require_ours(&folder.join(name), &|contents| match name {
        REDUCED => is_reduced(contents),
        JSON => is_json(contents),
        TEST => has_all(contents, &[TEST_STAMP]),
        _ => has_all(contents, &[METHOD]),
    })
}

/// Fails if a report in this folder would replace a file that wavediff did not write.
pub fn require_room(folder: &Path) -> io::Result<()> {
    REPORT_FILES.iter().try_for_each(|name| require_report_file(folder, name))
}

impl Specimen {
    /// Writes it as `reduced.ll` in a folder that exists. An interrupted run leaves the old file or the new.
    ///
    /// # Errors
    /// If that cannot be written, or is there and was not written by wavediff.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        require_report_file(folder, REDUCED)?;
        atomic_file::write(&folder.join(REDUCED), &self.stamped())
    }

    /// Reads a case that carries its options and names its function, as `reduced.ll` does.
    #[doc(hidden)]
    pub fn from_saved(text: &str) -> Result<Self, String> {
        let options = Options::from_case_line(text).map_err(|error| error.to_string())?.unwrap_or_default();
        let name = options.functions.first().ok_or("its case line names no function")?;
        let lines = text.lines().filter(|line| *line != STAMP && !line.starts_with(REDUCED_WITH));
        Self::read(lines.map(|line| format!("{line}\n")).collect(), name, &options).map_err(|failure| failure.reason)
    }

    /// The contents of `reduced.ll`.
    pub(crate) fn stamped(&self) -> String {
        let text = self.to_string();
        if text.lines().any(|line| line == STAMP) { text } else { format!("{text}{STAMP}\n") }
    }
}
