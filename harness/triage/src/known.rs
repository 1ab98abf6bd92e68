//! Decides by experiment whether a failure is a bug that is already known. In doubt it is not.

use std::sync::OnceLock;

use crate::culprit::{find_pass, with_flags};
use crate::memo::Memo;
use crate::profile::Operations;
use crate::reduce::without;
use crate::traits::{manner, uses_global_isel};
use crate::trigger::PatternError;
use crate::{Diagnosis, HANG_LIMIT, Ruling, Specimen, Subject, Symptom, Traits, Triage, Trigger};
use wavediff_check::{Options, Report};

/// The most known bugs that are taken out of one program.
const MAX_CURES: usize = 3;
/// What starts the trait of the manner in which a case fails.
const FAILS: &str = "fails ";

/// Exactly how a check fails: the wrong value and its place, or else the symptom. `None` if it does not.
pub fn outcome(report: &Report) -> Option<String> {
    let symptom = Symptom::of(report)?;
    let difference = report.difference.as_ref().filter(|_| symptom == Symptom::WrongResult);
    Some(difference.map_or_else(|| symptom.id(), ToString::to_string))
}

/// A bug, as a case that shows it.
#[derive(Debug)]
pub struct KnownBug {
    specimen: Specimen,
    outcomes: Vec<String>,
    trigger: Trigger,
    /// Whether the trigger says how a case fails. If not, it must fail as this one does.
    names_manner: bool,
    /// Those of its case, if the trigger is derived from that and not written.
    operations: Option<Operations>,
    pass: OnceLock<Option<String>>,
}

impl KnownBug {
    /// `outcomes` are the ways in which the case is known to fail; without any, every way counts. Without a `trigger`,
    /// the case's own operations are one.
    pub fn new(specimen: Specimen, trigger: &[String], outcomes: &[String]) -> Result<Self, PatternError> {
        let operations = trigger.is_empty().then(|| Operations::of(&specimen));
        let patterns = operations.as_ref().map_or(trigger.to_vec(), |it| it.patterns.iter().cloned().collect());
        Ok(Self {
            specimen,
            outcomes: outcomes.to_vec(),
            trigger: Trigger::new(&patterns)?,
            names_manner: trigger.iter().any(|pattern| pattern.starts_with(FAILS)),
            operations,
            pass: OnceLock::new(),
        })
    }

    /// Checks its case under the case's own options.
    pub fn replay(&self, subject: &Subject) -> Report {
        self.replay_with(subject, &self.specimen.options)
    }

    /// Whether a check of its case fails, and in a way in which it is known to.
    pub fn shows_in(&self, report: &Report) -> bool {
        outcome(report).is_some_and(|outcome| self.outcomes.is_empty() || self.outcomes.contains(&outcome))
    }

    fn replay_with(&self, subject: &Subject, options: &Options) -> Report {
        let hangs = self.outcomes.contains(&Symptom::Hang.id());
        let subject = if hangs { subject.with_time_limit(HANG_LIMIT) } else { subject.clone() };
        self.specimen.check_with(subject.compiler(), &subject.own_options(options))
    }

    /// Whether a reduced case, which has these traits, is this bug.
    fn explains(&self, triage: &Triage<'_>, diagnosis: &Diagnosis, traits: &Traits) -> bool {
        let has_more = |own: &Operations| !own.leaves_nothing_of(&Operations::of(&diagnosis.reduced));
        if !self.trigger.is_in(traits) || self.operations.as_ref().is_some_and(has_more) {
            return false;
        }
        let mut report = self.replay_with(triage.subject, &self.options_like(&diagnosis.reduced.options));
        // Who writes a trigger says where it holds, and one case need not show the bug in all those places.
        if self.operations.is_none() && !report.verdict.is_finding() {
            report = self.replay(triage.subject);
        }
        self.shows_in(&report)
            && (self.names_manner || manner(&report) == manner(&diagnosis.report))
            && (self.operations.is_none() || self.has_pass_of(triage, diagnosis))
    }

    /// The options of its case, for another case's chip. With a derived trigger, also for that one's selector.
    fn options_like(&self, other: &Options) -> Options {
        let own = &self.specimen.options;
        let options = own.clone().with(|it| (it.mcpu, it.wave_size) = (other.mcpu.clone(), other.wave_size));
        match uses_global_isel(other) {
            is_on if self.operations.is_none() || is_on == uses_global_isel(own) => options,
            is_on => with_flags(&options, &[&format!("-global-isel={}", u8::from(is_on))]),
        }
    }

    /// If its own pass is certain, that must be the other's too.
    fn has_pass_of(&self, triage: &Triage<'_>, diagnosis: &Diagnosis) -> bool {
        let find = || {
            let symptom = Symptom::of(&self.replay(triage.subject)).filter(|it| *it != Symptom::Hang)?;
            let suspect = find_pass(&self.specimen, &symptom, &Memo::new(triage.subject), triage.watcher)?;
            (!suspect.is_guess).then_some(suspect.pass)
        };
        let other = diagnosis.suspect.as_ref().map(|suspect| &suspect.pass);
        self.pass.get_or_init(find).as_ref().is_none_or(|own| Some(own) == other)
    }

    /// The program without the trigger, if that can be taken out.
    fn cure(&self, specimen: &Specimen, subject: &Subject) -> Option<Specimen> {
        let Specimen { module, function, options, .. } = specimen;
        let module = without(module, &self.trigger.weakest_link(&Traits::of(module, *function, options)))?;
        Specimen::print(&module, *function, options, subject.dialect()).ok()
    }
}

impl Triage<'_> {
    /// [Classifies](Self::classify) a finding, and gives the index of the known bug that it is.
    ///
    /// A program can hold two bugs, and the reducer can stray from one to the other. So the known one is then taken out
    /// of the original. If that still fails, it is classified in turn, and a new bug in it is what is diagnosed.
    #[doc(hidden)]
    pub fn recognize(&self, ruling: Ruling, bugs: &[&KnownBug]) -> (Diagnosis, Option<usize>) {
        let (mut diagnosis, mut cures) = (self.classify(ruling), 0);
        while let Some(index) = self.first_to_explain(&diagnosis, bugs) {
            let cured = bugs[index].cure(&diagnosis.ruling.specimen, self.subject);
            let rest = cured.map(|specimen| Ruling::new(specimen, self.subject));
            match rest.filter(|ruling| ruling.report.verdict.is_finding()) {
                None => return (diagnosis, Some(index)),
                Some(_) if cures == MAX_CURES => break,
                Some(ruling) => (diagnosis, cures) = (self.classify(ruling), cures + 1),
            }
        }
        (diagnosis, None)
    }

    fn first_to_explain(&self, diagnosis: &Diagnosis, bugs: &[&KnownBug]) -> Option<usize> {
        let reduced = Some(&diagnosis.reduced).filter(|_| !bugs.is_empty())?;
        let mut traits = Traits::of(&reduced.module, reduced.function, &reduced.options);
        traits.add(format!("{FAILS}{}", manner(&diagnosis.report)?));
        traits.add(format!("says {}", diagnosis.report.reason.as_deref()?));
        diagnosis.suspect.iter().for_each(|suspect| traits.add(format!("pass {}", suspect.pass)));
        if !Symptom::of(&diagnosis.report)?.is_crash() {
            traits.add_opcodes(reduced, self.subject.compiler());
        }
        bugs.iter().position(|bug| bug.explains(self, diagnosis, &traits))
    }
}
