//! A running campaign's state, kept in step with its folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use crate::failures::{Example, Repeats, Standing, Triaged};
use crate::findings::{Finding, group};
use crate::folder::{Folder, ShardState, State, case_folder, read_text};
use crate::known::{self, KnownFinding};
use crate::ownership::ORIGINAL;
use crate::plan::{Identity, Shard};
use crate::queue;
use crate::results::Results;
use crate::summary::Summary;
use wavediff_cases::FollowUp;
use wavediff_triage::{REDUCED, require_room};

/// The longest that checked cases go unsaved. A new or triaged example is saved at once.
const CHECKPOINT: Duration = Duration::from_secs(2);

pub(crate) struct Ledger {
    folder: Folder,
    pub(crate) state: State,
    /// As of the last save.
    pub(crate) findings: Vec<Finding>,
    saved: Instant,
}

impl Ledger {
    /// Starts a campaign in a folder, or resumes the same one.
    pub(crate) fn open(path: &Path, identity: Identity, shard: Shard, known: &[KnownFinding]) -> Result<Self> {
        let folder = Folder::open(path)?;
        let fresh = || State::new(identity.clone(), vec![ShardState { shard, ..ShardState::default() }], false);
        let mut state = folder.state()?.unwrap_or_else(fresh);
        let (name, advice) = (path.display(), "give the same options to resume it, or another --out");
        ensure!(!state.is_merged, "{name} holds a merge of shards, which cannot be resumed");
        if let Some(difference) = state.campaign.difference(&identity) {
            bail!("{name} holds a campaign with {difference}; {advice}");
        }
        ensure!(state.shards[0].shard == shard, "{name} holds shard {}, not {shard}; {advice}", state.shards[0].shard);
        if std::mem::replace(&mut state.known_digest, known::digest(known)) != state.known_digest {
            state.results.failures.values_mut().for_each(|repeats| repeats.reopen(!known.is_empty()));
        }
        state.known = known.iter().map(KnownFinding::pending).collect();
        (state.shards[0].finished, state.shards[0].stuck_at) = (false, None);
        let waiting = queue::waiting(&state, &group(&state.results, &state.known));
        waiting.iter().filter_map(|it| case_folder(path, it.case)).try_for_each(|folder| require_room(&folder))?;
        let mut ledger = Self { folder, state, findings: Vec::new(), saved: Instant::now() };
        ledger.save()?;
        Ok(ledger)
    }

    pub(crate) fn own(&self) -> &ShardState {
        &self.state.shards[0]
    }

    pub(crate) fn own_mut(&mut self) -> &mut ShardState {
        &mut self.state.shards[0]
    }

    /// The number of the case at a position.
    pub(crate) fn number(&self, position: u64) -> u64 {
        self.own().shard.number(position, self.state.campaign.block)
    }

    /// How many of the shard's cases have a lower number.
    pub(crate) fn position(&self, number: u64) -> u64 {
        self.own().shard.cases_below(number, self.state.campaign.block)
    }

    /// Counts the cases at some positions. `texts` has each example of `results`.
    pub(crate) fn add(&mut self, positions: Range<u64>, results: Results, texts: &BTreeMap<u64, String>) -> Result<()> {
        self.own_mut().cases += results.cases();
        self.own_mut().done.insert(positions);
        self.state.results.add(results, self.state.campaign.examples);
        if texts.is_empty() {
            return Ok(());
        }
        let kept: BTreeSet<u64> = self.state.results.examples().map(|example| example.case).collect();
        let new: Vec<_> = texts.iter().filter(|(case, _)| kept.contains(case)).collect();
        new.iter().try_for_each(|&(&case, text)| self.folder.write_of_case(case, ORIGINAL, text))?;
        if new.is_empty() { Ok(()) } else { self.save() }
    }

    /// Records a triage, with the cause of the known finding that the case is, and the files of its folder.
    pub(crate) fn add_triage(
        &mut self,
        example: Example,
        known: Option<String>,
        files: &[(String, String)],
    ) -> Result<()> {
        let (case, keep, standing) = (example.case, self.state.campaign.examples, self.standing(known));
        let Some((signature, repeats)) = self.state.results.repeats_of(case) else { return Ok(()) };
        let mut triaged = example.triaged.unwrap_or_default();
        if triaged.cause.is_empty() {
            triaged.cause = signature.to_owned();
        }
        // A case is reduced again for another file of known findings. Its full report stays if that gives the same.
        let saved = repeats.example_mut(case).and_then(|saved| saved.triaged.clone());
        let is_news = saved.is_none_or(|saved| Triaged { is_brief: triaged.is_brief, ..saved } != triaged);
        repeats.settle(case, standing, is_news.then_some(Example { triaged: Some(triaged), ..example }), keep);
        if is_news && repeats.example_mut(case).is_some() {
            files.iter().try_for_each(|(name, text)| self.folder.write_of_case(case, name, text))?;
        }
        self.save()
    }

    /// Records that a case brought its triage down. What is known of it stays.
    pub(crate) fn add_lost_triage(&mut self, case: u64, trouble: String) -> Result<()> {
        let (keep, standing) = (self.state.campaign.examples, self.standing(None));
        let Some((signature, repeats)) = self.state.results.repeats_of(case) else { return Ok(()) };
        let lost = Triaged { cause: signature.to_owned(), trouble: Some(trouble), ..Triaged::default() };
        repeats.example_mut(case).map(|example| example.triaged.get_or_insert(lost));
        repeats.settle(case, standing, None, keep);
        self.save()
    }

    fn standing(&self, known: Option<String>) -> Standing {
        known.map_or(if self.state.known.is_empty() { Standing::Unexamined } else { Standing::New }, Standing::Known)
    }

    /// Replaces the brief report of a case. With no files, that is the last.
    pub(crate) fn add_report(&mut self, case: u64, files: &[(String, String)]) -> Result<()> {
        let example = self.state.results.repeats_of(case).and_then(|(_, repeats)| repeats.example_mut(case));
        let Some(triaged) = example.and_then(|example| example.triaged.as_mut()) else { return Ok(()) };
        files.iter().try_for_each(|(name, text)| self.folder.write_of_case(case, name, text))?;
        triaged.is_brief = false;
        self.save()
    }

    /// The text of a saved case after reduction, if that is still there.
    pub(crate) fn reduced(&self, case: u64) -> Option<String> {
        read_text(&case_folder(&self.folder.path, case)?.join(REDUCED)).ok()
    }

    /// Whether some failing case will not turn out to be a known finding.
    pub(crate) fn has_new_finding(&self, has_triage: bool) -> bool {
        if !has_triage {
            return self.state.results.failures.values().any(|repeats| repeats.other_cases() > 0);
        }
        let has_new = |repeats: &Repeats| repeats.with_standing(&Standing::New).next().is_some();
        self.state.results.failures.values().any(|repeats| self.state.known.is_empty() || has_new(repeats))
    }

    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        if self.saved.elapsed() >= CHECKPOINT { self.save() } else { Ok(()) }
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        self.folder.save_state(&self.state)?;
        self.findings = group(&self.state.results, &self.state.known);
        self.folder.arrange(&self.findings, |case| self.own().done.contains(self.position(FollowUp::origin(case))))?;
        Summary::of(&self.state).write_json(&self.folder)?;
        self.saved = Instant::now();
        Ok(())
    }

    /// Saves, and writes the reports.
    pub(crate) fn close(mut self) -> Result<Summary> {
        self.save()?;
        let summary = Summary::of(&self.state);
        summary.write_reports(&self.folder)?;
        Ok(summary)
    }
}
