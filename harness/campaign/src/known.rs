//! The file of known findings. Each entry holds its own case, so that any campaign can tell when it is fixed.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::findings::unique;
use crate::folder;
use wavediff_check::{Options, Verdict};
use wavediff_triage::{KnownBug, PatternError, Specimen, Trigger};

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format_version: u32,
    findings: Vec<KnownFinding>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KnownFinding {
    pub(crate) cause: String,
    #[serde(default)]
    pub(crate) note: String,
    /// Those of the cases in which it was found. They are for the reader, and make no case known.
    #[serde(default)]
    pub(crate) signatures: Vec<String>,
    /// What a reduced case must have to be this bug. If it is empty, it is derived from `case`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) trigger: Vec<Pattern>,
    /// Most generated programs that have all of this are passed over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) avoid: Vec<Pattern>,
    /// The ways in which `case` is known to fail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) outcomes: Vec<String>,
    /// The lines of a `.ll` file that shows it.
    pub(crate) case: Vec<String>,
}

/// A regular expression. It is checked as it is read, so that an error has its line.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(String);

impl TryFrom<String> for Pattern {
    type Error = PatternError;

    fn try_from(text: String) -> Result<Self, PatternError> {
        Trigger::new(std::slice::from_ref(&text)).map(|_| Self(text))
    }
}

/// An entry, with what the compiler under test makes of its case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Replayed {
    pub(crate) cause: String,
    pub(crate) note: String,
    pub(crate) signatures: Vec<String>,
    pub(crate) verdict: Verdict,
    pub(crate) reason: Option<String>,
    /// Whether all that can be judged of its case is right, which may be too little for a `match`.
    #[serde(default)]
    pub(crate) agrees: bool,
    /// Whether its case fails in a way that the entry does not list.
    #[serde(default)]
    pub(crate) has_changed: bool,
}

impl Replayed {
    /// A fixed entry silences nothing: the same cause is then another bug, or the same one come back.
    pub(crate) fn is_fixed(&self) -> bool {
        self.verdict == Verdict::Match || self.agrees
    }

    /// Whether its case fails as it did.
    pub(crate) fn is_live(&self) -> bool {
        self.verdict.is_finding() && !self.has_changed
    }

    /// What has become of a case that is neither live nor fixed.
    pub(crate) fn state(&self) -> String {
        if self.has_changed { "fails in another way".into() } else { format!("gives {}", self.verdict) }
    }
}

impl KnownFinding {
    /// How it counts until its case has been replayed.
    pub(crate) fn pending(&self) -> Replayed {
        let Self { cause, note, signatures, .. } = self.clone();
        let (verdict, reason) = (Verdict::Inconclusive, Some("it was not replayed".into()));
        Replayed { cause, note, signatures, verdict, reason, agrees: false, has_changed: false }
    }

    /// The bug, or why its case cannot be read. A planted fault is part of the compiler, so that is the campaign's.
    pub(crate) fn bug(&self, campaign: &Options) -> Result<KnownBug, String> {
        let mut specimen = Specimen::from_saved(&self.case.join("\n"))?;
        specimen.options.fault = campaign.fault;
        KnownBug::new(specimen, &texts(&self.trigger), &self.outcomes).map_err(|error| error.to_string())
    }

    /// What generated programs are to stay clear of, if anything.
    pub(crate) fn avoided(&self) -> Option<Trigger> {
        Trigger::new(&texts(&self.avoid)).ok().filter(|_| !self.avoid.is_empty())
    }
}

fn texts(patterns: &[Pattern]) -> Vec<String> {
    patterns.iter().map(|pattern| pattern.0.clone()).collect()
}

/// The entries of a file, in order of cause. No two have the same.
pub(crate) fn read(path: &Path) -> Result<Vec<KnownFinding>> {
    let (mut entries, mut causes) = (folder::read_json::<File>(path, FORMAT_VERSION)?.findings, BTreeSet::new());
    entries.sort_by(|a, b| a.cause.cmp(&b.cause));
    entries.iter_mut().for_each(|entry| entry.cause = unique(&entry.cause, |cause| causes.insert(cause.to_owned())));
    Ok(entries)
}

pub(crate) fn write(path: &Path, findings: Vec<KnownFinding>) -> Result<()> {
    folder::write_json(path, &File { format_version: FORMAT_VERSION, findings })
}

/// Stands for all that decides which cases some entries make known. It is empty if there are none.
pub(crate) fn digest(entries: &[KnownFinding]) -> String {
    let decisive: Vec<_> = entries.iter().map(|it| (&it.cause, &it.trigger, &it.outcomes, &it.case)).collect();
    if entries.is_empty() { String::new() } else { format!("{:016x}", rustc_hash::FxBuildHasher.hash_one(decisive)) }
}
