//! llc's pass: the one after which the program is wrong, and stays so. [Bisection](super::bisection) has a say only
//! among passes whose output cannot be run.

use std::cell::OnceCell;

use wavediff_check::each_pass::llc::{Onset, Pass, Position, Stages, shows_in_stages};
use wavediff_check::search::DefinedInput;
use wavediff_check::{Compiler, Llc};

use super::Suspect;
use super::bisection::{PassSearch, SELECTORS};
use crate::{Specimen, Symptom, Watcher};

const SELECTION_DAG: &str = "amdgpu-isel";
/// What turns the last machine IR into an object.
const EMISSION: &str = "amdgpu-asm-printer";
/// The invented inputs on which a pass's guilt is put to the test.
const WIDER_RUNS: u32 = 4;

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
    let (stages, wider) = (failing.as_ref().filter(|_| shows_in_stages(symptom)), OnceCell::new());
    let suspect =
        match stages.map(|(build, case)| Stages::record(llc, job, (&meaning, build), std::slice::from_ref(case))) {
            Some(Ok(mut stages)) => {
                stages.expect(symptom);
                let mut onset = stages.onset();
                if let Some((shower @ Position::Machine(1..), _)) = onset.certain()
                    && let Some(cases) = wider.get_or_init(|| wider_input(specimen, compiler, symptom))
                {
                    stages = stages.on(std::slice::from_ref(cases));
                    onset = earlier_onset(&stages, shower, &mut search).unwrap_or(onset);
                }
                from_onset(specimen, (&stages, onset), case, &mut search)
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

/// A failing input among those that a check would invent. The reducer's has as few lanes as it can.
fn wider_input(specimen: &Specimen, compiler: &dyn Compiler, symptom: &Symptom) -> Option<DefinedInput> {
    let mut wider = specimen.clone();
    let options = &mut wider.options;
    (options.grid, options.block, options.runs, options.arguments) = (None, None, Some(WIDER_RUNS), Vec::new());
    symptom.shows_in(&wider.check(compiler)).then(|| wider.failing_run(compiler)).flatten().map(|(_, case)| case)
}

/// Where the program goes wrong on a wider input, if that is before the pass that shows its fault on the given one.
fn earlier_onset(stages: &Stages<'_>, shower: Position, search: &mut PassSearch<'_>) -> Option<Onset> {
    let onset = stages.onset();
    onset.certain().filter(|(position, _)| *position < shower)?;
    let shower = stages.id(shower);
    search.evidence.push(format!("On this input the fault first shows after {shower}. Another input shows it sooner."));
    Some(onset)
}

fn from_onset(
    specimen: &Specimen,
    (stages, onset): (&Stages<'_>, Onset),
    case: Option<&DefinedInput>,
    search: &mut PassSearch<'_>,
) -> Option<Suspect> {
    let (passes, obstacle, emission) = match onset {
        Onset::Emission => return Some(emission(specimen, stages, case, search)),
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
            let is_fixed = |it: &&Position| matches!(it, Position::Machine(_)) && !suspect(stages, **it).can_be_skipped;
            let selector = passes.iter().find(|it| SELECTORS.contains(&stages.id(**it)));
            let likeliest = selector.or_else(|| passes.iter().find(is_fixed));
            Some(Suspect { is_guess: true, candidates, ..suspect(stages, *likeliest.unwrap_or(&first)) })
        }
    }
}

/// Machine IR is run with each constant at its value. A pass may have put one where no encoding gives it that value.
fn emission(
    specimen: &Specimen,
    stages: &Stages<'_>,
    case: Option<&DefinedInput>,
    search: &mut PassSearch<'_>,
) -> Suspect {
    let is_later_pass = |id: &str| stages.machine_passes().skip(1).any(|it| stages.id(it) == id);
    let needed = search.find(specimen, case).filter(|it| it.can_be_skipped && is_later_pass(&it.pass));
    search.evidence.retain(|_| needed.is_some());
    search.evidence.push("The machine IR is right after llc's last pass, and the object is wrong.".into());
    let Some(needed) = needed else {
        let before = stages.machine_passes().next_back().map(|last| stages.pass(last).after);
        return Suspect { pass: EMISSION.into(), before, ..Suspect::default() };
    };
    search
        .evidence
        .push("So this pass makes an instruction that cannot be encoded, or that is encoded wrongly.".into());
    Suspect { is_guess: true, candidates: vec![needed.pass.clone(), EMISSION.into()], ..needed }
}

fn suspect(stages: &Stages<'_>, position: Position) -> Suspect {
    let Pass { id, can_be_skipped, before, after } = stages.pass(position);
    // Selection has a number for bisection, which only turns its optimizations off.
    let can_be_skipped = can_be_skipped && !SELECTORS.contains(&&*id);
    Suspect { pass: id, can_be_skipped, before, after: Some(after), ..Suspect::default() }
}
