//! A diagnosis as files: the reduced case, a page, a text for an issue, and JSON. The user's text stays text in each.

use std::io::{self, Write};
use std::path::Path;

use askama::Template;
use rustc_hash::FxHashMap;
use serde_json::json;
use similar::{ChangeTag, TextDiff};
use wavediff_emulator::LANES;

use super::markdown::{fenced, prose, span};
use super::{Blame, Diagnosis, Location, SliceLine, Subject, graph};
use crate::{Verdict, shell_word};

/// The name of the reduced case in a report's folder.
pub const REDUCED: &str = "reduced.ll";
/// Raised when a field of `report.json` goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;
/// The instructions of a slice that a report opens with.
const LEADING: usize = 10;

/// Replaces a file at one stroke, so that an interrupted run leaves the old contents or the new.
pub fn write_atomically(path: &Path, contents: &str) -> io::Result<()> {
    let partial = path.with_extension("partial");
    let write = || {
        let mut file = std::fs::File::create(&partial)?;
        file.write_all(contents.as_bytes())?;
        file.sync_all()?;
        std::fs::rename(&partial, path)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&partial)))
}

impl Diagnosis {
    /// Writes `reduced.ll`, `report.html`, `report.md` and `report.json` in a folder that exists.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let files = [
            (REDUCED, self.reduced.to_string()),
            ("report.json", format!("{:#}\n", self.json())),
            ("report.md", Markdown { it: self }.render().map_err(io::Error::other)? + "\n"),
            ("report.html", Page { it: self }.render().map_err(io::Error::other)? + "\n"),
        ];
        files.iter().try_for_each(|(name, contents)| write_atomically(&folder.join(name), contents))
    }

    /// The verdict. It is `undefined` whenever the program is to blame, even if one lane alone matches.
    pub fn verdict(&self) -> Verdict {
        if self.ruling.blame == Blame::Program { Verdict::Undefined } else { self.report.verdict }
    }

    /// Whose fault it is, in a sentence.
    pub fn headline(&self) -> String {
        let (subject, name) = (&self.subject, self.reduced.name());
        match (self.ruling.blame, self.report.verdict) {
            (Blame::Compiler, Verdict::Crash) => format!("@{name} crashes or hangs {subject}"),
            (Blame::Compiler, _) => format!("@{name} is miscompiled by {subject}"),
            (Blame::Program, _) => format!("@{name} has undefined behaviour: the program is at fault"),
            (Blame::Unknown, _) => format!("wavediff cannot judge @{name}"),
            (Blame::Nobody, _) => format!("@{name} is compiled correctly by {subject}, on the inputs tried"),
        }
    }

    /// What went wrong.
    pub fn reason(&self) -> Option<&str> {
        self.ruling.undefined.as_ref().map(|fault| &*fault.reason).or(self.report.reason.as_deref())
    }

    /// The shell command that repeats the check, in the report's folder.
    pub fn command(&self) -> String {
        let llc = match &self.subject {
            Subject::Builtin => String::new(),
            Subject::Llc(llc) => {
                // A relative path would mean something else in that folder; a bare name is looked up.
                let absolute = std::path::absolute(llc.path()).ok().filter(|_| llc.path().components().count() > 1);
                format!(" {}", shell_word(&format!("--llc={}", absolute.as_deref().unwrap_or(llc.path()).display())))
            }
        };
        let verb = if self.ruling.blame == Blame::Program { "triage" } else { "check" };
        format!("wavediff {verb} {REDUCED}{llc} {}", shell_word(&format!("--function={}", self.reduced.name())))
    }

    /// The instructions likeliest to be at fault.
    pub fn leading(&self) -> &[SliceLine] {
        self.location.as_ref().map_or(&[], |location| &location.slice[..location.slice.len().min(LEADING)])
    }

    /// The contents of `report.json`.
    pub fn json(&self) -> serde_json::Value {
        json!({
            "format_version": FORMAT_VERSION,
            "function": self.reduced.name(),
            "compiler": self.subject.to_string(),
            "build": self.build(),
            "verdict": self.verdict(),
            "blame": self.ruling.blame,
            "reason": self.reason(),
            "difference": self.report.difference,
            "undefined": self.ruling.undefined,
            "command": self.command(),
            "instructions": { "original": self.ruling.specimen.instructions(), "reduced": self.reduced.instructions() },
            "pass": self.suspect.as_ref().map(|suspect| &suspect.pass),
            "suspect": self.suspect,
            "location": self.location,
            "variants": self.variants,
            "notes": self.notes,
        })
    }

    /// The chip, the level and the flags, as llc takes them.
    fn build(&self) -> String {
        let (options, function) = (&self.reduced.options, &self.reduced.module.functions[self.reduced.function]);
        let words =
            [format!("-mcpu={}", options.cpu_of(function)), format!("-O{}", options.level.unwrap_or_default() as u8)];
        words.iter().chain(&options.llc_args).map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }

    /// The code before and after the suspect pass, if both are known.
    fn diff(&self) -> Option<TextDiff<'_, '_, '_, str>> {
        let suspect = self.suspect.as_ref()?;
        Some(TextDiff::from_lines(suspect.before.as_deref()?, suspect.after.as_deref()?))
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    it: &'a Diagnosis,
}

/// A line of a listing on the page.
struct Line {
    label: String,
    text: String,
    class: &'static str,
    remark: String,
}

impl Page<'_> {
    fn ir(&self) -> Vec<Line> {
        let values = self.it.location.iter().flat_map(|location| &location.ir_slice).enumerate();
        let values: FxHashMap<u32, _> = values.map(|(rank, value)| (value.line, (rank, &value.expected))).collect();
        let fault = self.it.ruling.undefined.as_ref();
        let line = |(text, number): (&str, u32)| {
            let (class, remark) = match values.get(&number) {
                _ if fault.is_some_and(|it| it.line == number || it.other_line == Some(number)) => {
                    ("lead", String::new())
                }
                Some((rank, expected)) => (if *rank == 0 { "lead" } else { "slice" }, (*expected).clone()),
                None => ("", String::new()),
            };
            Line { label: number.to_string(), text: text.to_owned(), class, remark }
        };
        self.it.reduced.text.lines().zip(1..).map(line).collect()
    }

    fn assembly(location: &Location) -> Vec<Line> {
        let slice = location.slice.iter().enumerate();
        let slice: FxHashMap<_, _> =
            slice.map(|(rank, it)| ((&it.line.function, it.line.offset), (rank, it))).collect();
        let mut lines = Vec::new();
        for (function, offset, text) in &location.assembly {
            if *offset == 0 {
                lines.push(Line {
                    label: String::new(),
                    text: format!("{function}:"),
                    class: "",
                    remark: String::new(),
                });
            }
            let (class, remark) = slice.get(&(function, *offset)).map_or(("", String::new()), |(rank, it)| {
                (if *rank < LEADING / 2 && !it.is_in_ir { "lead" } else { "slice" }, it.line.writes.join(" "))
            });
            lines.push(Line { label: format!("{offset:x}"), text: format!("  {text}"), class, remark });
        }
        lines
    }

    /// One side of the suspect pass, with the lines marked that only this side has.
    fn side(&self, own: ChangeTag) -> Vec<Line> {
        let line = |text: &str, class| Line {
            label: String::new(),
            text: text.trim_end().into(),
            class,
            remark: String::new(),
        };
        let Some(diff) = self.it.diff() else {
            let before = self.it.suspect.iter().filter(|_| own == ChangeTag::Delete).flat_map(|it| &it.before);
            return before.flat_map(|code| code.lines()).map(|text| line(text, "")).collect();
        };
        let changes = diff.iter_all_changes().filter(|change| [own, ChangeTag::Equal].contains(&change.tag()));
        // Selection changes every line, and marking all says nothing.
        let class = if diff.ratio() < 0.1 { "" } else { "slice" };
        changes.map(|change| line(change.value(), if change.tag() == own { class } else { "" })).collect()
    }

    fn sides(&self) -> Vec<(&'static str, Vec<Line>)> {
        let sides =
            [("Before", ChangeTag::Delete), ("After", ChangeTag::Insert)].map(|(title, tag)| (title, self.side(tag)));
        sides.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
    }

    fn grids(&self) -> Vec<(&'static str, &Location, Vec<&'static str>)> {
        let state = |location: &Location, lane: usize| match (
            location.wrong_lanes >> lane & 1,
            location.active_lanes >> lane & 1,
        ) {
            (1, _) => "wrong",
            (_, 1) => "right",
            _ => "inactive",
        };
        let cases = [("Original", &self.it.original_location), ("Reduced", &self.it.location)];
        let known = cases.into_iter().filter_map(|(title, location)| Some((title, location.as_ref()?)));
        known.map(|(title, it)| (title, it, (0..LANES).map(|lane| state(it, lane)).collect())).collect()
    }

    /// One more than the highest lane that is ever active.
    fn height(location: &Location) -> u32 {
        location.exec_masks.iter().map(|(mask, _)| u64::BITS - mask.leading_zeros()).max().unwrap_or(0).max(4)
    }

    fn duration(location: &Location) -> usize {
        location.exec_masks.iter().map(|(_, length)| length).sum()
    }
}

#[derive(Template)]
#[template(path = "report.md", escape = "none")]
struct Markdown<'a> {
    it: &'a Diagnosis,
}

impl Markdown<'_> {
    fn leading(&self) -> String {
        self.it.leading().iter().map(|it| format!("{}\n", it.line)).collect()
    }

    fn diff(&self) -> Option<String> {
        let diff = self.it.diff()?;
        Some(diff.unified_diff().header("before", "after").to_string())
    }
}
