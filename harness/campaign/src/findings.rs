//! Groups failing cases by cause. The groups depend on the results alone, not on the order in which they came.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::failures::{Example, Repeats, Triaged};
use crate::known::Replayed;
use crate::results::Results;
use wavediff_check::Verdict;
use wavediff_triage::Profile;

/// The failing cases that have one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The cause that triage gives for `case`, or until then their signature. A known finding has that of its entry.
    pub cause: String,
    /// How many there are. A case that is not triaged counts with the first new finding of its signature.
    pub cases: u64,
    /// The number of the case that stands for them. The fields below are about this one.
    pub case: u64,
    /// Its folder, relative to the campaign's.
    pub folder: String,
    /// `mismatch` or `crash`.
    pub verdict: Verdict,
    /// What went wrong before it was reduced.
    pub reason: String,
    /// Its chip, level and flags.
    pub build: String,
    /// Whether triage has had its turn.
    pub triaged: bool,
    /// The pass at fault.
    pub pass: Option<String>,
    /// The instructions of the reduced case. With them, the folder has `reduced.ll` and a report.
    pub instructions: Option<usize>,
    /// What triage could not do.
    pub trouble: Option<String>,
    /// The signatures of the cases.
    pub signatures: Vec<String>,
    /// The other saved cases, each in a folder below `repeats`.
    pub repeats: Vec<u64>,
    /// The note in the file of known findings, if it is there.
    pub known: Option<String>,
}

/// The sub-folders that hold the folders of new findings, of known ones, and of further examples of either.
pub(crate) const FINDING_FOLDERS: [&str; 3] = ["findings", "known", "repeats"];

/// The folder of a case in one of those.
pub(crate) fn folder_name(parent: &str, case: u64) -> String {
    format!("{parent}/case-{case}")
}

/// What the cases of a finding have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    /// They are the known finding with this cause.
    Known(&'a str),
    /// The profile of the case with this number covers theirs.
    Like(u64),
    /// They have no profile, and this cause or else this signature.
    Words(&'a str),
}

#[derive(Default)]
struct SameCause<'a> {
    cases: u64,
    examples: Vec<&'a Example>,
    signatures: BTreeSet<&'a str>,
}

/// The findings, new and known, in the order of their cases. Those that wait for triage come last.
pub(crate) fn group(results: &Results, known: &[Replayed]) -> Vec<Finding> {
    let (keys, mut groups) = (keys_of_triaged(results), BTreeMap::<Key<'_>, SameCause<'_>>::new());
    for (signature, repeats) in &results.failures {
        let key_of = |example: &Example| keys.get(&example.case).copied();
        // A signature is too coarse to make a case known, but it is the best guess at which new finding it is.
        let usual = repeats.other_examples().find_map(key_of).unwrap_or(Key::Words(signature));
        groups.entry(usual).or_default().cases +=
            repeats.other_cases().saturating_sub(repeats.other_examples().count() as u64);
        repeats.known_causes().for_each(|cause| groups.entry(Key::Known(cause)).or_default().cases += 1);
        for example in &repeats.examples {
            let known = repeats.standing(example.case).known_cause().map(Key::Known);
            let group = groups.entry(known.or(key_of(example)).unwrap_or(usual)).or_default();
            group.cases += u64::from(known.is_none());
            group.examples.push(example);
            group.signatures.insert(signature);
        }
    }
    let mut findings: Vec<_> = groups.into_iter().filter_map(|(key, group)| group.finding(key, known)).collect();
    findings.sort_by_key(|finding| (!finding.triaged, finding.case));
    let mut causes = BTreeSet::from_iter(findings.iter().filter(|it| it.known.is_some()).map(|it| it.cause.clone()));
    for finding in findings.iter_mut().filter(|it| it.known.is_none()) {
        finding.cause = unique(&finding.cause, |cause| causes.insert(cause.to_owned()));
    }
    findings
}

/// A cause as it is if that `is_free`, or else with the first number after it with which it is.
pub(crate) fn unique(cause: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut names = std::iter::once(cause.to_owned()).chain((2..u64::MAX).map(|number| format!("{cause} ({number})")));
    names.find(|name| is_free(name)).expect("there are fewer causes than numbers")
}

/// The key of each triaged example that is not known. The simplest cases go first, and each starts a group unless one
/// that has started a group covers it.
fn keys_of_triaged(results: &Results) -> BTreeMap<u64, Key<'_>> {
    let examples = results.failures.values().flat_map(Repeats::other_examples);
    let mut triaged: Vec<_> = examples.filter_map(|it| Some((it.case, it.triaged.as_ref()?))).collect();
    triaged.sort_by_key(|(case, triaged)| (triaged.profile.as_ref().map(Profile::size), *case));
    let (mut firsts, mut keys) = (Vec::<(u64, &Profile)>::new(), BTreeMap::new());
    for (case, Triaged { cause, profile, .. }) in triaged {
        let like = profile.as_ref().map(|profile| {
            let first = firsts.iter().find(|first| first.1.covers(profile)).map(|first| first.0);
            firsts.extend(first.is_none().then_some((case, profile)));
            Key::Like(first.unwrap_or(case))
        });
        keys.insert(case, like.unwrap_or(Key::Words(cause)));
    }
    keys
}

impl SameCause<'_> {
    fn finding(mut self, key: Key<'_>, known: &[Replayed]) -> Option<Finding> {
        self.examples.sort_by_key(|example| (key != Key::Like(example.case), example.triaged.is_none(), example.case));
        let (first, others) = self.examples.split_first()?;
        let triaged = first.triaged.clone().unwrap_or_default();
        let note = |cause| known.iter().find(|it| it.cause == cause).map(|it| it.note.clone()).unwrap_or_default();
        let (cause, known) = match key {
            Key::Known(cause) => (cause.to_owned(), Some(note(cause))),
            Key::Like(_) => (triaged.cause, None),
            Key::Words(words) => (words.to_owned(), None),
        };
        Some(Finding {
            cause,
            cases: self.cases,
            case: first.case,
            folder: folder_name(FINDING_FOLDERS[usize::from(known.is_some())], first.case),
            verdict: first.verdict,
            reason: first.reason.clone(),
            build: first.build.clone(),
            triaged: first.triaged.is_some(),
            pass: triaged.pass,
            instructions: triaged.instructions,
            trouble: triaged.trouble,
            signatures: self.signatures.into_iter().map(str::to_owned).collect(),
            repeats: others.iter().map(|example| example.case).collect(),
            known,
        })
    }
}

impl Finding {
    /// Each of its saved cases, with the folder in which that belongs.
    pub(crate) fn folders(&self) -> impl Iterator<Item = (u64, String)> {
        let repeats = self.repeats.iter().map(|&case| (case, folder_name(FINDING_FOLDERS[2], case)));
        [(self.case, self.folder.clone())].into_iter().chain(repeats)
    }
}
