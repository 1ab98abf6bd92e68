//! Promises that the failing run could not be held to. No compiler is blamed for a result that rests on one.

use std::collections::BTreeSet;

use wavediff_interpreter::Place;
use wavediff_ir::{Function, FunctionId, Module, Promise};

use super::{Checker, Request};
use crate::search::DefinedInput;
use crate::{Build, Job, Report, Symptom, Verdict};

/// The promises that the run of a mismatch may have broken.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts {
    /// Those that something in the run puts in question.
    raised: BTreeSet<Promise>,
    /// Those, and the ones that no run is held to.
    all: BTreeSet<Promise>,
}

impl Doubts {
    pub(super) fn of(module: &Module, entry: FunctionId, case: &DefinedInput, symptom: &Symptom) -> Self {
        // Another build might avoid such a fault by chance.
        if symptom.is_wrong_on_any_input() {
            return Self::default();
        }
        let mut raised = case.reference.outcome.doubts.clone();
        raised.extend(writes_read_only_buffer(&module.functions[entry], case).then_some(Promise::ReadOnly));
        let mut all = raised.clone();
        for id in module.reachable([entry]).functions {
            let promises = &module.functions[id].opaque_promises;
            all.extend(promises.own.iter().chain(promises.for_callers.iter().filter(|_| id != entry)));
        }
        Self { raised, all }
    }

    /// The same, where any of several runs may be the one.
    pub(super) fn among(module: &Module, entry: FunctionId, cases: &[DefinedInput], symptom: &Symptom) -> Self {
        cases
            .iter()
            .map(|case| Self::of(module, entry, case, symptom))
            .fold(Self::default(), |sum, own| Self { raised: &sum.raised | &own.raised, all: &sum.all | &own.all })
    }
}

/// Whether the buffer of a `noalias readonly` parameter was written, which takes a pointer that was not traced.
fn writes_read_only_buffer(entry: &Function, case: &DefinedInput) -> bool {
    let is_constant = |position: usize| {
        let attributes = &entry.params[position].attributes;
        attributes.no_alias && attributes.read_only
    };
    let mut buffers = case.input.contents.buffers.iter().filter(|buffer| buffer.param.is_some_and(is_constant));
    let written = || case.reference.written.iter().filter(|run| run.place == Place::Global);
    buffers.any(|buffer| written().any(|run| buffer.pages.contains(&run.address)))
}

fn names(promises: &BTreeSet<Promise>) -> String {
    promises.iter().map(|promise| promise.name()).collect::<Vec<_>>().join(",")
}

impl Report {
    /// Says which promises a mismatch was not confirmed without.
    pub(super) fn note_doubts(&mut self) {
        if !self.doubts.all.is_empty() {
            let names = names(&self.doubts.all);
            self.note(&format!("the input was not held to {names}; --llc can confirm this on a build without that"));
        }
    }

    fn withdraw(&mut self, why: &str) {
        let reason = format!("{}; but {why}", self.reason.take().unwrap_or_default());
        (self.verdict, self.reason, self.difference) = (Verdict::Inconclusive, Some(reason), None);
    }
}

impl Checker {
    /// Lets a mismatch stand only if a build without the promises in doubt is wrong on the same inputs too. An object
    /// cannot be built again, so its mismatch stands unless the run gave cause for doubt.
    pub(super) fn confirm(&mut self, mut report: Report, request: Request<'_>, build: Option<&Build>) -> Report {
        let Request { source, function, compiler, options, .. } = request;
        if report.doubts.all.is_empty() {
            return report;
        }
        if build.is_some_and(|build| build.is_prebuilt) {
            match names(&report.doubts.raised) {
                none if none.is_empty() => report.note_doubts(),
                names => report.withdraw(&format!(
                    "the input may break {names}, and an object cannot be built again; --waive={names} blames it"
                )),
            }
            return report;
        }
        let (names, mut waived) = (names(&report.doubts.all), options.clone());
        waived.waive.extend(&report.doubts.all);
        let build = Job::new(source, &[function], &waived).and_then(|job| job.build(compiler));
        // llc's stages are printed anew, and must lack the promises too.
        let options = if options.each_pass && compiler.as_llc().is_some() { &waived } else { options };
        let second = self.judge_build(Request { options, ..request }, build.as_ref());
        let second = match second.verdict {
            Verdict::Mismatch => return report,
            _ if second.agrees() => "is right".into(),
            verdict => format!("gives `{verdict}`"),
        };
        report.withdraw(&format!(
            "a build without {names} {second}, and the input may break that promise; --waive={names} judges that build"
        ));
        report
    }
}
