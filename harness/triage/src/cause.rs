//! What findings of one bug have in common, once they are reduced.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use wavediff_ir::{CastOp, FunctionId, Inst, Intrinsic, Module, Op};

use crate::culprit::find_pass;
use crate::memo::Memo;
use crate::witness::{Witness, failing_case};
use crate::{Diagnosis, Specimen, Subject, Symptom};
use wavediff_check::{Build, Options, Report};

/// A key for grouping findings. It holds no name, constant or input of the program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// The [id](Symptom::id) of the symptom.
    pub symptom: String,
    /// The suspect pass.
    pub pass: Option<String>,
    /// For a wrong result, the reduced case's IR operations, sorted, without those that any program has.
    pub operations: Vec<String>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.symptom)?;
        self.pass.iter().try_for_each(|pass| write!(f, " in {pass}"))?;
        if self.operations.is_empty() { Ok(()) } else { write!(f, ": {}", self.operations.join(", ")) }
    }
}

impl Diagnosis {
    /// The cause of a finding; `None` if the compiler is not to blame.
    pub fn cause(&self) -> Option<Cause> {
        let symptom = Symptom::of(&self.report)?;
        let is_reducible = !matches!(self.subject, Subject::Object(..));
        let has_operations = is_reducible && matches!(symptom, Symptom::WrongResult | Symptom::WrongIr);
        let operations = if has_operations { operations(&self.reduced) } else { Vec::new() };
        Some(Cause { symptom: symptom.id(), pass: self.suspect.as_ref().map(|it| it.pass.clone()), operations })
    }
}

/// A guess at the cause of a finding that is not yet reduced, for choosing which findings to reduce first.
///
/// It compiles nothing. For a wrong result it names the operation from which on the machine's registers no longer hold
/// the IR's values. `report` must be that of `build`, which a crash lacks.
pub fn signature(
    module: &Module,
    entry: FunctionId,
    options: &Options,
    build: Option<&Build>,
    report: &Report,
) -> String {
    let Some(symptom) = Symptom::of(report) else { return report.verdict.to_string() };
    let operation = |build| {
        let module = &*options.meaning_of(module);
        let case = failing_case(module, entry, options, build, report)?;
        let witness = Witness::record(module, entry, build, &case, options, |_| true)?;
        Some(witness.first_unseen(|function, value| !is_plumbing(&function[value]))?.op.mnemonic())
    };
    let operation = build.filter(|_| symptom == Symptom::WrongResult).and_then(operation);
    let operation = operation.map_or(String::new(), |operation| format!(" from {operation}"));
    let selector = if build.is_some_and(|build| build.abi.global_isel && symptom != Symptom::WrongIr) {
        " with GlobalISel"
    } else {
        ""
    };
    format!("{}{operation}{selector}", symptom.id())
}

/// The same for wrong IR from opt, which leaves no trace in registers. It runs opt again, to find the pass.
pub fn signature_of_wrong_ir(specimen: &Specimen, subject: &Subject) -> Option<String> {
    let suspect = find_pass(specimen, &Symptom::WrongIr, &Memo::new(subject), &())?;
    Some(format!("{} in {}", Symptom::WrongIr.id(), suspect.pass))
}

fn operations(specimen: &Specimen) -> Vec<String> {
    let ids = specimen.module.reachable([specimen.function]).functions;
    let functions = ids.into_iter().map(|id| &specimen.module.functions[id]);
    let insts = functions.flat_map(|function| function.insts().map(move |(_, value)| &function[value]));
    let names: BTreeSet<&str> = insts.filter(|inst| !is_plumbing(inst)).map(|inst| inst.op.mnemonic()).collect();
    names.into_iter().map(str::to_owned).collect()
}

/// Whether an instruction only brings values to the code that fails, or takes its results away.
pub(crate) fn is_plumbing(inst: &Inst) -> bool {
    match inst.op {
        Op::Load(access) | Op::Store(access) => access.atomic.is_none(),
        Op::Cast(cast) => matches!(cast, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::Bitcast),
        Op::Intrinsic(intrinsic) => (Intrinsic::WorkItemIdX..=Intrinsic::WorkGroupIdZ).contains(&intrinsic),
        Op::Gep(_) | Op::Freeze => true,
        _ => false,
    }
}
