//! From a failing program to a diagnosis: whose fault it is, the smallest case, the pass, and the instructions.
//!
//! [`Triage::diagnose`] does all of it. A campaign can classify every finding, and explain only those with a new cause:
//!
//! ```no_run
//! use wavediff::triage::{Ruling, Specimen, Subject, Triage};
//!
//! let (case, subject) = (wavediff::fuzzing::Recipe::lower().numbered(1, 0), Subject::Builtin);
//! let found = Specimen::print(&case.module, case.entry, &case.options, subject.dialect())?;
//! let triage = Triage { budget: Some(2000), ..Triage::new(&subject) };
//! let mut diagnosis = triage.classify(Ruling::new(found, &subject));
//! if let Some(cause) = diagnosis.cause() {
//!     println!("; {cause}\n{}", diagnosis.reduced);
//!     triage.explain(&mut diagnosis);
//!     diagnosis.write(".".as_ref())?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blame;
mod cause;
mod culprit;
mod graph;
mod history;
mod locate;
pub(crate) mod markdown;
mod reduce;
mod render;
mod slice;
mod specimen;
mod trace;

use std::time::Duration;

pub use blame::{Blame, ProgramFault, Ruling, Variant};
pub use cause::{Cause, signature};
pub use culprit::Suspect;
pub use locate::{IrValue, Location, SliceLine};
pub use render::{REDUCED, write_atomically};
pub use specimen::{Specimen, Subject, Symptom, Watcher};
pub use trace::{Lane, TraceLine, trace};

use crate::{Llc, Report, Verdict};

/// While a hang is reduced, a candidate that takes llc this long counts as hanging.
const HANG_LIMIT: Duration = Duration::from_secs(2);

/// All that is known about one failure.
#[derive(Clone, Debug)]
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

/// The settings of a triage.
#[derive(Clone, Copy)]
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
        let mut diagnosis = Diagnosis {
            subject: self.subject.clone(),
            reduced: ruling.specimen.clone(),
            report: ruling.report.clone(),
            notes: ruling.report.notes.clone(),
            suspect: None,
            location: None,
            original_location: None,
            variants: Vec::new(),
            ruling,
        };
        if diagnosis.ruling.blame == Blame::Compiler {
            let hasty = self.hasty(&diagnosis);
            self.watcher.stage("reducing");
            self.reduce(&mut diagnosis, &hasty);
            if !self.watcher.is_cancelled() {
                self.watcher.stage("finding the pass");
                diagnosis.suspect = culprit::find_pass(&diagnosis.reduced, &hasty, self.watcher);
            }
        }
        diagnosis
    }

    /// Adds where the case goes wrong, and how other builds fare.
    pub fn explain(&self, diagnosis: &mut Diagnosis) {
        if diagnosis.report.verdict == Verdict::Mismatch {
            self.watcher.stage("tracing the wrong value");
            diagnosis.location = locate::locate(&diagnosis.reduced, self.subject.compiler());
            diagnosis.original_location = locate::locate(&diagnosis.ruling.specimen, self.subject.compiler());
        }
        if diagnosis.ruling.blame != Blame::Program {
            self.watcher.stage("trying other builds");
            diagnosis.variants = blame::variants(&diagnosis.reduced, &self.hasty(diagnosis), self.others, self.watcher);
        }
        if self.watcher.is_cancelled() {
            diagnosis.notes.push("The triage was interrupted: this is the best case so far.".into());
        }
    }

    /// The compiler under test, stopped early if it is known to hang.
    fn hasty(&self, diagnosis: &Diagnosis) -> Subject {
        match self.subject {
            Subject::Llc(llc) if Llc::has_hung(&diagnosis.report) => Subject::Llc(llc.with_time_limit(HANG_LIMIT)),
            _ => self.subject.clone(),
        }
    }

    fn reduce(&self, diagnosis: &mut Diagnosis, hasty: &Subject) {
        let Ruling { specimen, report, .. } = &diagnosis.ruling;
        let mut reducer = Triage { subject: hasty, ..*self };
        if let Some(good) = reducer.good.filter(|good| !good.gets_right(specimen)) {
            diagnosis.notes.push(format!("{good} does not get the original right, so it did not guide the reducer."));
            reducer.good = None;
        }
        match reducer.smallest(specimen) {
            Ok(reduced) => {
                let again = reduced.check(self.subject.compiler());
                if Symptom::of(&again) == Symptom::of(report) {
                    (diagnosis.reduced, diagnosis.report) = (reduced, again);
                } else {
                    diagnosis.notes.push(format!("Not reduced: the smaller case gives {}.", again.verdict));
                }
            }
            Err(failure) => diagnosis.notes.push(format!("Not reduced: {}.", failure.reason)),
        }
    }
}
