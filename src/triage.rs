//! From a failing program to a diagnosis: whose fault it is, the smallest case, the pass, and the instructions.
//!
//! [`Triage`] does all of it. A campaign that only groups its findings needs a [`Reducer`], [`find_pass`] and
//! [`Symptom`]:
//!
//! ```no_run
//! use wavediff::triage::{Reducer, Specimen, Subject, find_pass};
//!
//! let case = wavediff::fuzzing::Recipe::lower().numbered(1, 0);
//! let subject = Subject::Builtin;
//! let found = Specimen::print(&case.module, case.entry, &case.options, subject.dialect())?;
//! let reduced = Reducer::new(&subject).reduce(&found)?;
//! let pass = find_pass(&reduced, &subject, &()).map(|suspect| suspect.pass);
//! println!("; {pass:?}\n{reduced}");
//! # Ok::<(), wavediff::Failure>(())
//! ```

mod blame;
mod culprit;
mod graph;
mod history;
mod locate;
mod reduce;
mod render;
mod slice;
mod specimen;
mod trace;

use std::time::Duration;

pub use blame::{Blame, ProgramFault, Ruling, Variant};
pub use culprit::{Suspect, find_pass};
pub use locate::{IrValue, Location, SliceLine};
pub use reduce::Reducer;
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

/// The settings of a whole triage.
#[derive(Clone, Copy)]
pub struct Triage<'a> {
    /// The compiler under test, and how its cases are reduced.
    pub reducer: Reducer<'a>,
    /// The other compilers to try.
    pub others: &'a [Subject],
}

impl Triage<'_> {
    /// Reduces, bisects and explains a finding. Any other ruling is passed on as it is.
    pub fn diagnose(&self, ruling: Ruling) -> Diagnosis {
        let Reducer { subject, watcher, .. } = self.reducer;
        let mut diagnosis = Diagnosis {
            subject: subject.clone(),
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
            self.explain(&mut diagnosis);
        } else if diagnosis.ruling.blame != Blame::Program {
            watcher.stage("trying other builds");
            diagnosis.variants = blame::variants(&diagnosis.reduced, subject, self.others, watcher);
        }
        if watcher.is_cancelled() {
            diagnosis.notes.push("The triage was interrupted: this is the best case so far.".into());
        }
        diagnosis
    }

    fn explain(&self, diagnosis: &mut Diagnosis) {
        let Reducer { subject, watcher, .. } = self.reducer;
        let hasty = match subject {
            Subject::Llc(llc) if Llc::has_hung(&diagnosis.report) => Subject::Llc(llc.with_time_limit(HANG_LIMIT)),
            _ => subject.clone(),
        };
        watcher.stage("reducing");
        self.reduce(diagnosis, &hasty);
        let (original, reduced) = (&diagnosis.ruling.specimen, &diagnosis.reduced);
        if !watcher.is_cancelled() {
            watcher.stage("finding the pass");
            diagnosis.suspect = find_pass(reduced, &hasty, watcher);
        }
        if diagnosis.report.verdict == Verdict::Mismatch {
            watcher.stage("tracing the wrong value");
            diagnosis.location = locate::locate(reduced, subject.compiler());
            diagnosis.original_location = locate::locate(original, subject.compiler());
        }
        watcher.stage("trying other builds");
        diagnosis.variants = blame::variants(reduced, &hasty, self.others, watcher);
    }

    fn reduce(&self, diagnosis: &mut Diagnosis, hasty: &Subject) {
        let Ruling { specimen, report, .. } = &diagnosis.ruling;
        let mut reducer = Reducer { subject: hasty, ..self.reducer };
        if let Some(good) = reducer.good.filter(|good| !good.gets_right(specimen)) {
            diagnosis.notes.push(format!("{good} does not get the original right, so it did not guide the reducer."));
            reducer.good = None;
        }
        match reducer.reduce(specimen) {
            Ok(reduced) => {
                let again = reduced.check(self.reducer.subject.compiler());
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
