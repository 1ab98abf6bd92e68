//! From a failing program to a diagnosis: whose fault it is, the smallest case, the pass, and the instructions.
//!
//! [`Triage::diagnose`] does all of it. A campaign can classify every finding, and explain only those with a new cause:
//!
//! ```no_run
//! use wavediff_triage::{Ruling, Specimen, Subject, Triage};
//!
//! let (text, subject) = (std::fs::read_to_string("bug.ll")?, Subject::Builtin);
//! let found = Specimen::read(text, "k", &Default::default())?;
//! let mut triage = Triage::new(&subject);
//! triage.budget = Some(2000);
//! let mut diagnosis = triage.classify(Ruling::new(found, &subject));
//! if let Some(cause) = diagnosis.cause() {
//!     println!("; {cause}\n{}", diagnosis.reduced);
//!     triage.explain(&mut diagnosis);
//!     diagnosis.write(".".as_ref())?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod blame;
mod cause;
mod culprit;
mod files;
mod graph;
mod history;
mod known;
mod llvm_test;
mod locate;
#[doc(hidden)]
pub mod markdown;
mod memo;
mod needs;
mod page;
mod probe;
mod profile;
mod race;
mod reduce;
mod render;
mod replay;
mod slice;
mod specimen;
mod subject;
mod trace;
mod traits;
mod trigger;
mod values;
mod witness;

use std::time::Duration;

use rayon::prelude::*;

pub use blame::{Blame, ProgramFault, Ruling, Variant};
pub use cause::Cause;
#[doc(hidden)]
pub use cause::{signature, signature_of_wrong_ir};
pub use culprit::Suspect;
#[doc(hidden)]
pub use files::{REDUCED, REDUCED_WITH, REPORT_FILES, require_report_file, require_room};
#[doc(hidden)]
pub use known::{KnownBug, outcome};
pub use locate::{IrValue, Location, SliceLine};
#[doc(hidden)]
pub use profile::Profile;
pub use specimen::Specimen;
pub use subject::Subject;
#[doc(hidden)]
pub use trace::trace_noting;
pub use trace::{Lane, TraceLine, trace};
#[doc(hidden)]
pub use traits::{OpcodeWatch, Traits};
#[doc(hidden)]
pub use trigger::{PatternError, Trigger};

use memo::Memo;
use reduce::Reducer;
pub use wavediff_check::Symptom;
use wavediff_check::{Report, Verdict};

/// The style sheet of a report, which a campaign's dashboard shares.
#[doc(hidden)]
pub const STYLE: &str = include_str!("../templates/report.css");

/// While a hang is reduced, a candidate that takes llc this long counts as hanging.
const HANG_LIMIT: Duration = Duration::from_secs(2);

/// How many times larger a case may be for the sake of a release that gets the original right.
const GUARDED_GROWTH: usize = 2;

/// All that is known about one failure.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The compiler under test.
    pub subject: Subject,
    /// The original case, and whose fault it is.
    pub ruling: Ruling,
    /// The smallest case found; the original, if the compiler is not to blame.
    pub reduced: Specimen,
    /// The check of that case.
    pub report: Report,
    /// The pass at fault.
    pub suspect: Option<Suspect>,
    /// Where the reduced case goes wrong.
    pub location: Option<Location>,
    /// Where the original does.
    pub original_location: Option<Location>,
    /// The verdicts on the reduced case under other builds.
    pub variants: Vec<Variant>,
    /// What could not be done, and why.
    pub notes: Vec<String>,
}

/// Follows a long step, and can end it early. `()` does neither.
pub trait Watcher: Sync {
    /// A step of this name starts.
    fn stage(&self, _name: &str) {}

    /// The reducer has a smaller case that fails in the same way.
    fn improved(&self, _best: &Specimen) {}

    /// Whether to stop and keep what is known so far.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// The settings of a triage. Start from [`Triage::new`], and set what differs.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Triage<'a> {
    /// The compiler under test.
    pub subject: &'a Subject,
    /// A compiler that gets the program right, and must get every smaller one right too.
    pub good: Option<&'a Subject>,
    /// The other compilers to try.
    pub others: &'a [Subject],
    /// The most candidates that the reducer may compile. Unlike a time limit, it gives one result on every machine.
    pub budget: Option<usize>,
    /// Who is told of progress, and can end it.
    pub watcher: &'a dyn Watcher,
}

impl<'a> Triage<'a> {
    /// A triage without limits, other compilers or a watcher.
    pub fn new(subject: &'a Subject) -> Self {
        Self { subject, good: None, others: &[], budget: None, watcher: &() }
    }

    /// [`classify`](Self::classify), and then [`explain`](Self::explain).
    pub fn diagnose(&self, ruling: Ruling) -> Diagnosis {
        let mut diagnosis = self.classify(ruling);
        self.explain(&mut diagnosis);
        diagnosis
    }

    /// Reduces a finding and looks for its pass, which gives its [`Cause`]. Any other ruling is passed on as it is.
    pub fn classify(&self, ruling: Ruling) -> Diagnosis {
        let mut diagnosis = Diagnosis::new(self.subject, ruling);
        let Some(symptom) = Symptom::of(&diagnosis.report) else { return diagnosis };
        if let Subject::Object(..) = self.subject {
            return diagnosis;
        }
        let hasty = self.hasty(&diagnosis);
        let compiler = &Memo::new(&hasty);
        self.watcher.stage("reducing");
        self.reduce(&mut diagnosis, compiler);
        if symptom == Symptom::Hang {
            self.confirm_hang(&mut diagnosis);
        }
        if !self.watcher.is_cancelled() {
            self.watcher.stage("finding the pass");
            diagnosis.suspect = culprit::find_pass(&diagnosis.reduced, &symptom, compiler, self.watcher);
        }
        diagnosis
    }

    /// What [`classify`](Self::classify) gave, from the reduced case that was kept of it.
    #[doc(hidden)]
    pub fn resume(&self, ruling: Ruling, reduced: Specimen) -> Diagnosis {
        let mut diagnosis = Diagnosis::new(self.subject, ruling);
        let hasty = self.hasty(&diagnosis);
        let compiler = &Memo::new(&hasty);
        (diagnosis.report, diagnosis.reduced) = (reduced.check(compiler), reduced);
        let find = |symptom| culprit::find_pass(&diagnosis.reduced, &symptom, compiler, self.watcher);
        diagnosis.suspect = Symptom::of(&diagnosis.report).and_then(find);
        diagnosis
    }

    /// Adds where the case goes wrong, and how other builds fare.
    pub fn explain(&self, diagnosis: &mut Diagnosis) {
        let hasty = self.hasty(diagnosis);
        let compiler = &Memo::new(&hasty);
        if diagnosis.report.verdict == Verdict::Mismatch && !Symptom::WrongIr.shows_in(&diagnosis.report) {
            self.watcher.stage("tracing the wrong value");
            let locate = |specimen| locate::locate(specimen, compiler, self.watcher);
            let original = || diagnosis.is_reduced().then(|| locate(&diagnosis.ruling.specimen)).flatten();
            (diagnosis.location, diagnosis.original_location) = rayon::join(|| locate(&diagnosis.reduced), original);
        }
        if diagnosis.location.as_ref().is_some_and(|location| location.slice.is_empty()) {
            diagnosis.notes.push("No instruction writes the result's place while this lane is active.".into());
        }
        if diagnosis.ruling.blame != Blame::Program {
            self.watcher.stage("trying other builds");
            diagnosis.variants = blame::variants(&diagnosis.reduced, compiler, self.others, self.watcher);
        }
        if let (Subject::Object(..), Some(symptom)) = (self.subject, Symptom::of(&diagnosis.report)) {
            diagnosis.notes.push(blame::advice_on_object(&diagnosis.variants, &symptom));
        }
        if self.watcher.is_cancelled() {
            diagnosis.notes.push("The triage was interrupted: this is the best case so far.".into());
        }
    }

    /// The compiler under test, stopped early if it is known to hang.
    fn hasty(&self, diagnosis: &Diagnosis) -> Subject {
        let hangs = Symptom::Hang.shows_in(&diagnosis.report);
        if hangs { self.subject.with_time_limit(HANG_LIMIT) } else { self.subject.clone() }
    }

    fn reduce(&self, diagnosis: &mut Diagnosis, compiler: &Memo<'_>) {
        let Ruling { specimen, report, .. } = &diagnosis.ruling;
        let (mut guards, useless): (Vec<&Subject>, _) = self.good.iter().partition(|good| good.gets_right(specimen));
        let useless = useless.iter().filter(|_| !self.watcher.is_cancelled());
        diagnosis.notes.extend(useless.map(|it| format!("{it} does not get the original right, so it is no guide.")));
        let reduce = |guards: &[&Subject]| {
            Reducer { compiler, guards, budget: self.budget, watcher: self.watcher }.reduce(specimen, report)
        };
        let mut best = match reduce(&guards) {
            Ok(best) => best,
            Err(_) if self.watcher.is_cancelled() => return,
            Err(failure) => return diagnosis.notes.push(format!("Not reduced: {}.", failure.reason)),
        };
        // A release that gets only the original right shows that the reducer may have strayed to another bug.
        let releases =
            self.others.par_iter().filter(|it| matches!(it, Subject::Llc(_)) && !self.watcher.is_cancelled());
        let lost: Vec<&Subject> = releases.filter(|it| !it.gets_right(&best.0) && it.gets_right(specimen)).collect();
        if matches!(self.subject, Subject::Llc(_)) && !lost.is_empty() && !self.watcher.is_cancelled() {
            let names = lost.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
            self.watcher.stage(&format!("reducing again, so that {names} still passes"));
            guards.extend(lost);
            match reduce(&guards).ok().filter(|it| it.0.instructions() <= GUARDED_GROWTH * best.0.instructions()) {
                Some(guarded) => best = guarded,
                None => diagnosis.notes.push(format!("The original passes on {names}, and the reduced case does not.")),
            }
        }
        (diagnosis.reduced, diagnosis.report) = best;
    }

    /// Holds a case that was reduced under [`HANG_LIMIT`] to the full limit. If llc is only slow on it, starts again.
    fn confirm_hang(&self, diagnosis: &mut Diagnosis) {
        let is_hasty = self.subject.time_limit().is_some_and(|limit| limit > HANG_LIMIT);
        if !is_hasty || !diagnosis.is_reduced() || self.watcher.is_cancelled() {
            return;
        }
        self.watcher.stage("confirming the hang under the full time limit");
        let report = diagnosis.reduced.check(self.subject.compiler());
        if Symptom::Hang.shows_in(&report) {
            diagnosis.report = report;
        } else if !self.watcher.is_cancelled() {
            self.watcher.stage("reducing under the full time limit");
            (diagnosis.reduced, diagnosis.report) =
                (diagnosis.ruling.specimen.clone(), diagnosis.ruling.report.clone());
            self.reduce(diagnosis, &Memo::new(self.subject));
        }
    }
}

impl Diagnosis {
    fn new(subject: &Subject, ruling: Ruling) -> Self {
        Self {
            subject: subject.clone(),
            reduced: ruling.specimen.clone(),
            report: ruling.report.clone(),
            notes: ruling.report.notes.clone(),
            suspect: None,
            location: None,
            original_location: None,
            variants: Vec::new(),
            ruling,
        }
    }

    fn is_reduced(&self) -> bool {
        self.reduced.text != self.ruling.specimen.text
    }
}
