//! Counts of verdicts, so that a fuzzer that judges few of its cases is noticed.

use std::collections::BTreeMap;
use std::fmt;

use wavediff_check::{Report, Verdict};

/// How some cases ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    verdicts: BTreeMap<Verdict, u64>,
    divergent: u64,
}

impl Tally {
    /// Counts one case.
    pub fn add(&mut self, report: &Report) {
        *self.verdicts.entry(report.verdict).or_default() += 1;
        self.divergent += u64::from(report.counts.divergent_branches > 0);
    }

    /// The cases in all.
    pub fn cases(&self) -> u64 {
        self.verdicts.values().sum()
    }

    /// The share of cases with this verdict, from 0 to 1.
    pub fn share(&self, verdict: Verdict) -> f64 {
        self.share_of(self.verdicts.get(&verdict).copied().unwrap_or(0))
    }

    /// The share of cases in which the lanes of a wave went different ways at a branch or a loop's exit.
    pub fn divergent_share(&self) -> f64 {
        self.share_of(self.divergent)
    }

    fn share_of(&self, count: u64) -> f64 {
        count as f64 / self.cases().max(1) as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cases", self.cases())?;
        for (&verdict, count) in &self.verdicts {
            write!(f, ", {count} {verdict} ({:.1}%)", 100.0 * self.share(verdict))?;
        }
        write!(f, "; {:.1}% diverged", 100.0 * self.divergent_share())
    }
}
