//! A worker's tasks on failing cases and on known findings.

use anyhow::{Context, Result};

use super::{Worker, build_words, require_llc};
use crate::failures::{Example, Triaged};
use crate::folder::read_files;
use crate::known::{KnownFinding, Replayed};
use crate::ownership::ORIGINAL;
use crate::plan::Plan;
use crate::results::shorten;
use crate::worker_process::Reply;
use wavediff_check::{Failure, Verdict};
use wavediff_triage::{Diagnosis, KnownBug, Ruling, Specimen, Subject, Triage, Trigger, outcome};

/// The candidates that the reducer may compile for one example.
const TRIAGE_BUDGET: usize = 2000;

/// A known finding, ready for use.
pub(super) struct Known {
    entry: KnownFinding,
    bug: Result<KnownBug, String>,
    pub(super) avoided: Option<Trigger>,
}

impl Known {
    pub(super) fn new(entry: KnownFinding, plan: &Plan) -> Self {
        Self { bug: entry.bug(&plan.recipe.fixed), avoided: entry.avoided(), entry }
    }
}

impl Worker<'_> {
    fn settings(&self) -> Triage<'_> {
        let Plan { subject, baseline, .. } = self.plan;
        let mut triage = Triage::new(subject);
        (triage.budget, triage.good, triage.watcher) = (Some(TRIAGE_BUDGET), baseline.as_ref(), self);
        triage.others = if subject.time_limit().is_some() { &[Subject::Builtin] } else { &[] };
        triage
    }

    fn ruling(&self, number: u64) -> Result<Ruling, Failure> {
        let Plan { recipe, seed, subject, .. } = self.plan;
        let case = recipe.numbered(*seed, number);
        Ok(Ruling::new(Specimen::print(&case.module, case.entry, &case.options, subject.dialect())?, subject))
    }

    pub(super) fn triage(&self, number: u64, live: &[usize]) -> Result<Reply> {
        let case = self.plan.recipe.numbered(self.plan.seed, number);
        let mut files = vec![(ORIGINAL.to_owned(), case.to_string())];
        let example = |verdict, reason: &str, triaged| {
            let (reason, build) = (shorten(reason), build_words(&case.options));
            Box::new(Example { case: number, verdict, reason, build, triaged: Some(triaged) })
        };
        let given_up = |reason: String, files| {
            let triaged = Triaged { trouble: Some(format!("Not reduced: {reason}.")), ..Triaged::default() };
            Ok(Reply::Triaged { example: example(Verdict::Mismatch, &reason, triaged), known: None, files })
        };
        let ruling = match self.ruling(number) {
            Ok(ruling) => ruling,
            Err(failure) => return given_up(failure.reason, files),
        };
        require_llc(&ruling.report)?;
        let (verdict, reason) = (ruling.report.verdict, ruling.report.reason.clone().unwrap_or_default());
        let (entries, bugs): (Vec<_>, Vec<_>) = live
            .iter()
            .map(|&index| &self.known[index])
            .filter_map(|known| Some((&known.entry, known.bug.as_ref().ok()?)))
            .unzip();
        let (diagnosis, known) = self.settings().recognize(ruling, &bugs);
        let Some(mut cause) = diagnosis.cause() else {
            return given_up(format!("checked again and alone, the case gives {verdict}"), files);
        };
        // What a bug of ours reduces to varies more than it tells, since such bugs are few and soon mended.
        if let Subject::Builtin = self.plan.subject {
            cause.operations.clear();
        }
        files.extend(report_files(&diagnosis)?);
        let triaged = Triaged {
            cause: cause.to_string(),
            pass: cause.pass,
            instructions: Some(diagnosis.reduced.instructions()),
            trouble: None,
            profile: diagnosis.profile(),
            outcome: outcome(&diagnosis.report),
            is_brief: true,
        };
        let known = known.map(|index| entries[index].cause.clone());
        Ok(Reply::Triaged { example: example(verdict, &reason, triaged), known, files })
    }

    /// It gives no files if the reduced case has been lost or changed, so that the brief report stays.
    pub(super) fn explain(&self, number: u64, reduced: &str) -> Result<Reply> {
        let reduced = Specimen::from_saved(reduced).ok();
        let Some((ruling, reduced)) = self.ruling(number).ok().zip(reduced) else {
            return Ok(Reply::Explained(Vec::new()));
        };
        require_llc(&ruling.report)?;
        let triage = self.settings();
        let mut diagnosis = triage.resume(ruling, reduced);
        if diagnosis.cause().is_none() {
            return Ok(Reply::Explained(Vec::new()));
        }
        triage.explain(&mut diagnosis);
        Ok(Reply::Explained(report_files(&diagnosis)?))
    }

    pub(super) fn replay(&self, index: usize) -> Result<Reply> {
        let Known { entry, bug, .. } = &self.known[index];
        let (verdict, reason, agrees, has_changed) = match bug {
            Ok(bug) => {
                let report = bug.replay(&self.plan.subject);
                require_llc(&report)?;
                let has_changed = report.verdict.is_finding() && !bug.shows_in(&report);
                (report.verdict, report.reason.as_deref().map(shorten), report.agrees(), has_changed)
            }
            Err(reason) => (Verdict::Unsupported, Some(shorten(reason)), false, false),
        };
        Ok(Reply::Replayed(Replayed { verdict, reason, agrees, has_changed, ..entry.pending() }))
    }
}

fn report_files(diagnosis: &Diagnosis) -> Result<Vec<(String, String)>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    diagnosis.write(folder.path()).context("cannot write a report in a temporary folder")?;
    read_files(folder.path())
}
