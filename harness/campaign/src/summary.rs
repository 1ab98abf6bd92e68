//! What a campaign or a merge has to say: the contents of `summary.json`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use crate::coverage::{BlindSpots, Coverage};
use crate::failures::Repeats;
use crate::findings::{Finding, group};
use crate::folder::{self, Folder, State};
use crate::known::Replayed;
use crate::ownership::SUMMARY;
use crate::plan::{Identity, Shard};
use crate::results::Alike;
use wavediff_check::{Change, Verdict};

/// Raised when a field of `summary.json` goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The outcome of a campaign, or of several shards together.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    format_version: u32,
    pub(crate) campaign: Identity,
    /// The cases that were checked.
    pub cases: u64,
    /// The same by verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// The findings that are not known.
    pub findings: Vec<Finding>,
    /// The findings that the file of known findings has.
    pub known: Vec<Finding>,
    /// What is amiss with the campaign itself, such as a missing shard or that nothing was compared.
    pub problems: Vec<String>,
    /// The entries of the file of known findings whose case now matches.
    pub(crate) fixed: Vec<Replayed>,
    /// The entries whose case can no longer be judged, or fails in another way.
    pub(crate) stale: Vec<Replayed>,
    /// The cases that were passed over for the sake of known findings.
    pub(crate) avoided: u64,
    /// The commonest first.
    pub(crate) unjudged: Vec<Alike>,
    /// Against a baseline, the cases by what changed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) changes: BTreeMap<Change, u64>,
    /// The cases that only the baseline gets wrong, by its symptom.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) mended: Vec<Alike>,
    pub(crate) compared_bytes: u64,
    pub(crate) diverged_cases: u64,
    pub(crate) shards: Vec<ShardSummary>,
    pub(crate) blind_spots: BlindSpots,
    pub(crate) coverage: Coverage,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ShardSummary {
    pub(crate) shard: Shard,
    pub(crate) cases: u64,
    pub(crate) finished: bool,
    pub(crate) seconds: f64,
    pub(crate) search_seconds: f64,
    pub(crate) triage_seconds: f64,
    pub(crate) lost_workers: u64,
}

impl Summary {
    pub(crate) fn of(state: &State) -> Self {
        let results = &state.results;
        let (known, findings) = group(results, &state.known).into_iter().partition(|it| it.known.is_some());
        let mut unjudged: Vec<Alike> = results.unjudged.values().cloned().collect();
        unjudged.sort_by_key(|it| (std::cmp::Reverse(it.cases), it.case));
        let mut problems = state.problems.clone();
        let unfinished = state.shards.iter().filter(|it| !it.finished).map(|it| it.shard);
        problems.extend(unfinished.map(|shard| format!("shard {shard} was cut off, or is still running")));
        for (shard, case) in state.shards.iter().filter_map(|it| Some((it.shard, it.stuck_at?))) {
            problems.push(format!(
                "shard {shard} ran out of time on case {case} or one soon after, which may hang; \
                 resume it with more --seconds or a lower --timeout"
            ));
        }
        let unlisted = results.failures.values().filter(|repeats| repeats.other_examples().next().is_none());
        let first = unlisted.clone().filter_map(Repeats::first_other).min();
        let unlisted: u64 = unlisted.map(Repeats::other_cases).sum();
        problems.extend((unlisted > 0).then(|| {
            let example = first.map_or(String::new(), |case| format!(", such as case {case},"));
            format!("triage has not shown {unlisted} of the failing cases{example} to be known; resume with --cases 0")
        }));
        let is_compared = [Verdict::Match, Verdict::Mismatch].iter().any(|it| results.verdicts.contains_key(it));
        // If a patch changes no code, that is the answer.
        if !is_compared && !results.changes.contains_key(&Change::Unchanged) {
            problems.push("nothing was compared: no case gave a match or a mismatch".into());
        }
        let (fixed, mut stale): (Vec<_>, Vec<_>) = state.known.iter().cloned().partition(Replayed::is_fixed);
        stale.retain(|entry| !entry.is_live());
        let shards = state.shards.iter().map(|it| ShardSummary {
            shard: it.shard,
            cases: it.cases,
            finished: it.finished,
            seconds: to_milliseconds(it.seconds),
            search_seconds: to_milliseconds(it.search_seconds),
            triage_seconds: to_milliseconds(it.triage_seconds),
            lost_workers: it.lost_workers,
        });
        Self {
            format_version: FORMAT_VERSION,
            campaign: state.campaign.clone(),
            cases: results.cases(),
            verdicts: results.verdicts.clone(),
            findings,
            known,
            problems,
            fixed,
            stale,
            avoided: results.avoided,
            unjudged,
            changes: results.changes.clone(),
            mended: results.mended.values().cloned().collect(),
            compared_bytes: results.compared_bytes,
            diverged_cases: results.diverged,
            shards: shards.collect(),
            blind_spots: results.coverage.blind_spots(),
            coverage: results.coverage.clone(),
        }
    }

    pub(crate) fn write_json(&self, folder: &Folder) -> Result<()> {
        folder::write_json(&folder.path.join(SUMMARY), self)
    }
}

fn to_milliseconds(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
