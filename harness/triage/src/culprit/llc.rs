//! llc's pass: the one after which the program is wrong, and stays so. [Bisection](super::bisection) has a say only
//! among passes whose output cannot be run.

use wavediff_check::each_pass::llc::{Onset, Pass, Position, Stages, shows_in_stages};
use wavediff_check::search::DefinedInput;
use wavediff_check::{Compiler, Llc};

use super::Suspect;
use super::bisection::PassSearch;
use crate::{Specimen, Symptom, Watcher};

const SELECTION_DAG: &str = "amdgpu-isel";
/// What turns the last machine IR into an object.
const EMISSION: &str = "amdgpu-asm-printer";

pub(super) fn find(
    specimen: &Specimen,
    llc: &Llc,
    compiler: &dyn Compiler,
    symptom: &Symptom,
    watcher: &dyn Watcher,
) -> Option<Suspect> {
    let mut search = PassSearch::new(llc, compiler, symptom, watcher);
    let failing = (!symptom.is_crash()).then(|| specimen.failing_run(compiler)).flatten();
    let (meaning, job) = (specimen.meaning(), specimen.job(&specimen.options).ok()?);
    let case = failing.as_ref().map(|(_, case)| case);
    let stages = failing.as_ref().filter(|_| shows_in_stages(symptom));
    let suspect =
        match stages.map(|(build, case)| Stages::record(llc, job, (&meaning, build), std::slice::from_ref(case))) {
            Some(Ok(mut stages)) => {
                stages.expect(symptom);
                from_stages(specimen, &stages, case, &mut search)
            }
            unrun => {
                let suspect = search.find(specimen, case);
                let is_guess = suspect.as_ref().is_some_and(|it| it.is_guess);
                let obstacle = unrun.and_then(Result::err).filter(|_| is_guess);
                search.evidence.extend(obstacle.map(|why| format!("No machine pass could be judged: {why}.")));
                suspect
            }
        };
    let suspect = suspect.filter(|_| !watcher.is_cancelled())?;
    if suspect.is_guess {
        search.evidence.push(format!("These passes remain: {}.", suspect.candidates.join(", ")));
    }
    Some(Suspect { evidence: search.evidence, ..suspect })
}

fn from_stages(
    specimen: &Specimen,
    stages: &Stages<'_>,
    case: Option<&DefinedInput>,
    search: &mut PassSearch<'_>,
) -> Option<Suspect> {
    let (passes, obstacle, emission) = match stages.onset() {
        Onset::Emission => {
            search.evidence.push("The machine IR is right after llc's last pass, and the object is wrong.".into());
            let before = stages.machine_passes().next_back().map(|last| stages.pass(last).after);
            return Some(Suspect { pass: EMISSION.into(), before, ..Suspect::default() });
        }
        Onset::Among { passes, reason, obstacle: None } => {
            search.evidence.push(format!("The program is right before this pass, and wrong from it on: {reason}."));
            if stages.id(passes[0]) == SELECTION_DAG {
                search.name_combine(specimen);
            }
            return Some(suspect(stages, passes[0]));
        }
        Onset::Among { passes, obstacle: Some(obstacle), .. } => (passes, obstacle, None),
        Onset::Beyond { passes, obstacle } => (passes, obstacle, Some(EMISSION)),
    };
    let Some(&first) = passes.first() else { return search.find(specimen, case) };
    search
        .evidence
        .push(format!("The program is right before {}, and cannot be run after it: {obstacle}.", stages.id(first)));
    let candidates: Vec<String> = passes.iter().map(|&it| stages.id(it)).chain(emission).map(str::to_owned).collect();
    let bisected = search.find(specimen, case).filter(|it| candidates.contains(&it.pass));
    match bisected {
        Some(bisected) if !bisected.is_guess => Some(bisected),
        _ => {
            // Bisection has found no fault in a pass that can be skipped.
            let likeliest =
                passes.iter().find(|it| matches!(it, Position::Machine(_)) && !suspect(stages, **it).can_be_skipped);
            Some(Suspect { is_guess: true, candidates, ..suspect(stages, *likeliest.unwrap_or(&first)) })
        }
    }
}

fn suspect(stages: &Stages<'_>, position: Position) -> Suspect {
    let Pass { id, can_be_skipped, before, after } = stages.pass(position);
    // Selection has a number for bisection, which only turns its optimizations off.
    let can_be_skipped = can_be_skipped && id != SELECTION_DAG && id != "instruction-select";
    Suspect { pass: id, can_be_skipped, before, after: Some(after), ..Suspect::default() }
}
