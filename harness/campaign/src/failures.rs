//! The failing cases of one signature: which are saved, and how each stands to the known findings.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use wavediff_check::Verdict;
use wavediff_triage::Profile;

/// The most unexamined cases of a signature whose numbers are kept. The others can never count as known.
const MAX_UNEXAMINED: usize = 20_000;

/// Failing cases with one signature.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Repeats {
    pub(crate) cases: u64,
    /// Those of each standing with the lowest numbers, rising. Each has a folder.
    pub(crate) examples: Vec<Example>,
    /// By the number of the case.
    #[serde(default)]
    standings: BTreeMap<u64, Standing>,
}

/// How a failing case stands to the file of known findings.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    /// It has not been compared with them, or there are none.
    Unexamined,
    /// It is none of them.
    New,
    /// It is the one with this cause.
    Known(String),
}

/// A failing case that is saved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Example {
    pub(crate) case: u64,
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
    /// The chip, level and flags.
    pub(crate) build: String,
    /// `None` while it waits for triage.
    pub(crate) triaged: Option<Triaged>,
}

/// What triage made of an example.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Triaged {
    /// What a finding is called after this example, and grouped by if there is no profile.
    pub(crate) cause: String,
    pub(crate) pass: Option<String>,
    /// The size of the reduced case; `None` if there is no report.
    pub(crate) instructions: Option<usize>,
    /// What could not be done.
    pub(crate) trouble: Option<String>,
    /// What findings are grouped by.
    #[serde(default)]
    pub(crate) profile: Option<Profile>,
    /// Exactly how the reduced case fails.
    #[serde(default)]
    pub(crate) outcome: Option<String>,
    /// Whether its report still lacks the slice and the other builds, which only a finding's first case gets.
    #[serde(default)]
    pub(crate) is_brief: bool,
}

impl Repeats {
    pub(crate) fn of(example: Example) -> Self {
        Self { cases: 1, standings: [(example.case, Standing::Unexamined)].into(), examples: vec![example] }
    }

    pub(crate) fn add(&mut self, other: Self, keep: usize) {
        self.cases += other.cases;
        self.examples.extend(other.examples);
        self.standings.extend(other.standings);
        self.trim(keep);
        let surplus: Vec<u64> = self.with_standing(&Standing::Unexamined).skip(MAX_UNEXAMINED.max(keep)).collect();
        surplus.iter().for_each(|case| _ = self.standings.remove(case));
    }

    /// Records what a triage found. The case becomes an example if it is among the lowest of that standing.
    pub(crate) fn settle(&mut self, case: u64, standing: Standing, example: Option<Example>, keep: usize) {
        self.standings.insert(case, standing);
        match self.example_mut(case) {
            Some(saved) => saved.triaged = example.and_then(|it| it.triaged).or(saved.triaged.take()),
            // Its own check may not have shown the verdict again, which its signature implies.
            None => {
                let verdict = self.examples.first().map(|first| first.verdict);
                self.examples.extend(example.map(|it| Example { verdict: verdict.unwrap_or(it.verdict), ..it }));
            }
        }
        self.trim(keep);
    }

    /// Forgets how the cases stand, for another file of known findings. Without a file nothing is examined again, so
    /// the new ones stay apart, and keep their examples.
    pub(crate) fn reopen(&mut self, has_known: bool) {
        let open = self.standings.values_mut().filter(|standing| has_known || **standing != Standing::New);
        open.for_each(|standing| *standing = Standing::Unexamined);
    }

    fn trim(&mut self, keep: usize) {
        let (mut examples, mut counts) = (std::mem::take(&mut self.examples), BTreeMap::<_, usize>::new());
        examples.sort_by_key(|example| example.case);
        examples
            .retain(|example| *counts.entry(self.standing(example.case)).and_modify(|it| *it += 1).or_default() < keep);
        self.examples = examples;
    }

    pub(crate) fn has(&self, case: u64) -> bool {
        self.standings.contains_key(&case) || self.examples.iter().any(|example| example.case == case)
    }

    pub(crate) fn example_mut(&mut self, case: u64) -> Option<&mut Example> {
        self.examples.iter_mut().find(|example| example.case == case)
    }

    pub(crate) fn standing(&self, case: u64) -> &Standing {
        self.standings.get(&case).unwrap_or(&Standing::Unexamined)
    }

    pub(crate) fn with_standing(&self, wanted: &Standing) -> impl Iterator<Item = u64> {
        self.standings.iter().filter(move |(_, standing)| *standing == wanted).map(|(&case, _)| case)
    }

    /// For each case that is a known finding, that one's cause.
    pub(crate) fn known_causes(&self) -> impl Iterator<Item = &str> {
        self.standings.values().filter_map(Standing::known_cause)
    }

    /// The examples that are no known finding.
    pub(crate) fn other_examples(&self) -> impl Iterator<Item = &Example> {
        self.examples.iter().filter(|example| self.standing(example.case).known_cause().is_none())
    }

    /// The lowest case that is no known finding.
    pub(crate) fn first_other(&self) -> Option<u64> {
        self.standings.iter().find(|(_, standing)| standing.known_cause().is_none()).map(|(&case, _)| case)
    }

    /// How many of the cases are no known finding.
    pub(crate) fn other_cases(&self) -> u64 {
        self.cases.saturating_sub(self.known_causes().count() as u64)
    }
}

impl Standing {
    pub(crate) fn known_cause(&self) -> Option<&str> {
        if let Self::Known(cause) = self { Some(cause) } else { None }
    }
}
