//! Finds the pass that makes a program go wrong.

mod bisection;
mod builtin;
mod llc;
mod opt;
mod stages;
mod validity;

use serde::Serialize;

use crate::memo::Memo;
use crate::{Specimen, Subject, Symptom, Watcher};
pub(crate) use wavediff_check::each_pass::llc::transcript::with_flags;

/// The pass that a failure is traced to. Findings with the same pass and [`Symptom`] are likely one bug.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// The pass's id, such as `machine-sink`.
    pub pass: String,
    /// Whether the compiler can run without it.
    pub can_be_skipped: bool,
    /// Whether it is only the likeliest of several passes.
    pub is_guess: bool,
    /// For a guess, the passes that change the code and that no run has cleared, in order.
    pub candidates: Vec<String>,
    /// Whether it is a pass of opt, and not of the back end.
    pub is_in_opt: bool,
    /// How it was found, a sentence for each step.
    pub evidence: Vec<String>,
    /// The code that the pass was given, if the compiler prints it.
    pub before: Option<String>,
    /// The code that it left.
    pub after: Option<String>,
}

impl Suspect {
    /// What follows the pass's name wherever that is given.
    pub(crate) fn caveat(&self) -> String {
        match &self.candidates[..] {
            [first, .., last] => format!(", a guess among the {} passes from {first} to {last}", self.candidates.len()),
            _ if self.is_guess => ", a guess".into(),
            _ if self.can_be_skipped => String::new(),
            _ => ", which cannot be skipped".into(),
        }
    }

    /// Those of the two listings that are known, with their titles.
    pub(crate) fn sides(&self) -> Vec<(&'static str, &str)> {
        let sides = [("Before", &self.before), ("After", &self.after)];
        sides.into_iter().filter_map(|(title, code)| Some((title, code.as_deref()?))).collect()
    }
}

/// The pass at fault, if one can be named. It is quickest on a reduced specimen.
pub(crate) fn find_pass(
    specimen: &Specimen,
    symptom: &Symptom,
    compiler: &Memo<'_>,
    watcher: &dyn Watcher,
) -> Option<Suspect> {
    match compiler.subject {
        Subject::Builtin => builtin::find(specimen, symptom),
        Subject::Llc(llc) => llc::find(specimen, llc, compiler, symptom, watcher),
        Subject::Optimized(tools) => opt::find(specimen, tools, compiler, symptom, watcher),
        Subject::Object(..) => None,
        Subject::Other(_) if symptom.is_crash() => stages::crashed(specimen, compiler),
        Subject::Other(_) => {
            stages::first_wrong(specimen, compiler).or_else(|| stages::code_generation(specimen, compiler))
        }
    }
}
