//! Finds the pass that makes a program go wrong.

mod builtin;
mod llc;
mod transcript;

use serde::Serialize;

use super::{Specimen, Subject, Symptom, Watcher};
pub(super) use transcript::with_flags;

/// The pass that a failure is traced to. Findings with the same pass and [`Symptom`] are likely one bug.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Suspect {
    /// The pass's id, such as `machine-sink`.
    pub pass: String,
    /// Whether the compiler can run without it.
    pub can_be_skipped: bool,
    /// How it was found, a sentence for each step.
    pub evidence: Vec<String>,
    /// The code that the pass was given, if the compiler prints it.
    pub before: Option<String>,
    /// The code that it left.
    pub after: Option<String>,
}

/// The pass at fault, if the specimen is a finding and one can be named. It is quickest on a reduced specimen.
pub(super) fn find_pass(specimen: &Specimen, subject: &Subject, watcher: &dyn Watcher) -> Option<Suspect> {
    let symptom = Symptom::of(&specimen.check(subject.compiler()))?;
    match subject {
        Subject::Builtin => builtin::find(specimen, &symptom),
        Subject::Llc(program) => llc::find(specimen, program, &symptom, watcher),
    }
}
