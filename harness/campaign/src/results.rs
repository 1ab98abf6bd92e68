//! What some cases yielded. Results add up to the same in any order, and only failing cases are listed one by one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::coverage::Coverage;
use crate::failures::{Example, Repeats};
use wavediff_check::{Change, Report, Verdict};
use wavediff_triage::Symptom;

/// The most kinds of reason that are kept for cases that could not be judged.
const MAX_REASONS: usize = 100;
/// The most characters that are kept of a reason.
const MAX_REASON_LENGTH: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Results {
    pub(crate) verdicts: BTreeMap<Verdict, u64>,
    pub(crate) compared_bytes: u64,
    /// The cases in which lanes went different ways.
    pub(crate) diverged: u64,
    /// The cases that could not be judged, by the gist of the reason.
    pub(crate) unjudged: BTreeMap<String, Alike>,
    /// The failing cases, by signature.
    pub(crate) failures: BTreeMap<String, Repeats>,
    pub(crate) coverage: Coverage,
    /// Against a baseline: the cases by what changed. Those without a verdict of their own are counted only here.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) changes: BTreeMap<Change, u64>,
    /// The cases that only the baseline gets wrong, by its symptom, with its verdict and reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) mended: BTreeMap<String, Alike>,
    /// The cases that were passed over, since they have what a known finding says to avoid.
    #[serde(default)]
    pub(crate) avoided: u64,
}

/// Cases that have a verdict for one kind of reason, and are no findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Alike {
    pub(crate) verdict: Verdict,
    pub(crate) cases: u64,
    /// The lowest number among them.
    pub(crate) case: u64,
    /// That case's reason.
    pub(crate) reason: String,
}

impl Results {
    pub(crate) fn cases(&self) -> u64 {
        if self.changes.is_empty() { self.verdicts.values().sum() } else { self.changes.values().sum() }
    }

    /// Counts a case that the baseline gets wrong, as this report says, and the compiler right.
    pub(crate) fn add_mended(&mut self, case: u64, baseline: &Report) {
        let reason = shorten(baseline.reason.as_deref().unwrap_or_default());
        let key = Symptom::of(baseline).map(|symptom| symptom.id()).unwrap_or_default();
        add_alike(&mut self.mended, key, Alike { verdict: baseline.verdict, cases: 1, case, reason });
    }

    /// Counts a case that is no finding.
    pub(crate) fn add_passing(&mut self, case: u64, report: &Report) {
        *self.verdicts.entry(report.verdict).or_default() += 1;
        self.compared_bytes += report.compared_bytes;
        self.diverged += u64::from(report.counts.divergent_branches > 0);
        if let Some(reason) = report.reason.as_deref().map(shorten) {
            let key = format!("{}: {}", report.verdict, gist(&reason));
            add_alike(&mut self.unjudged, key, Alike { verdict: report.verdict, cases: 1, case, reason });
        }
    }

    /// Counts a failing case, and keeps it if it is among the `keep` lowest of its signature.
    pub(crate) fn add_failing(&mut self, signature: String, example: Example, keep: usize) {
        *self.verdicts.entry(example.verdict).or_default() += 1;
        self.failures.entry(signature).or_default().add(Repeats::of(example), keep);
    }

    /// Adds the results of other cases.
    pub(crate) fn add(&mut self, other: Self, keep: usize) {
        other.verdicts.into_iter().for_each(|(verdict, count)| *self.verdicts.entry(verdict).or_default() += count);
        self.compared_bytes += other.compared_bytes;
        self.diverged += other.diverged;
        other.unjudged.into_iter().for_each(|(key, unjudged)| add_alike(&mut self.unjudged, key, unjudged));
        other.mended.into_iter().for_each(|(key, mended)| add_alike(&mut self.mended, key, mended));
        other.changes.into_iter().for_each(|(change, count)| *self.changes.entry(change).or_default() += count);
        other.failures.into_iter().for_each(|(key, repeats)| self.failures.entry(key).or_default().add(repeats, keep));
        self.avoided += other.avoided;
        self.coverage.add(other.coverage);
    }

    pub(crate) fn examples(&self) -> impl Iterator<Item = &Example> {
        self.failures.values().flat_map(|repeats| &repeats.examples)
    }

    /// The failing cases that are like this one, and their signature.
    pub(crate) fn repeats_of(&mut self, case: u64) -> Option<(&str, &mut Repeats)> {
        self.failures.iter_mut().find(|(_, repeats)| repeats.has(case)).map(|(key, repeats)| (&**key, repeats))
    }
}

fn add_alike(all: &mut BTreeMap<String, Alike>, key: String, new: Alike) {
    let kept = all.entry(key).or_insert_with(|| Alike { cases: 0, ..new.clone() });
    kept.cases += new.cases;
    if new.case < kept.case {
        (kept.case, kept.reason) = (new.case, new.reason);
    }
    if all.len() > MAX_REASONS {
        let latest = all.values().map(|it| it.case).max();
        all.retain(|_, it| Some(it.case) != latest);
    }
}

/// The start of a reason, on one line.
pub(crate) fn shorten(reason: &str) -> String {
    reason.lines().next().unwrap_or_default().chars().take(MAX_REASON_LENGTH).collect()
}

/// A reason with `_` for the names and numbers that differ from case to case.
pub(crate) fn gist(reason: &str) -> String {
    const WORDS: usize = 20;
    let general = |word: &str| match word.contains(|c: char| c.is_ascii_digit() || "%@".contains(c)) {
        true => format!("_{}", &word[word.trim_end_matches([')', ',', ':']).len()..]),
        false => word.to_owned(),
    };
    reason.split_whitespace().map(general).take(WORDS).collect::<Vec<_>>().join(" ")
}
