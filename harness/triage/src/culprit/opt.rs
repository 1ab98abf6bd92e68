//! opt's pass, or else the back end's on opt's output.

use wavediff_check::each_pass::llc::transcript::{Dump, Transcript, essence};
use wavediff_check::each_pass::refinement::{Refinement, StageRunner};
use wavediff_check::search::DefinedInput;
use wavediff_check::{Compiler, Opt, Optimized, Options, Stage};

use super::{Suspect, find_pass};
use crate::memo::Memo;
use crate::{Specimen, Subject, Symptom, Watcher};

/// The passes whose name is not that of their class, as far as they can miscompile.
const IDS: [(&str, &str); 12] = [
    ("correlatedvaluepropagation", "correlated-propagation"),
    ("indvarsimplify", "indvars"),
    ("loopidiomrecognize", "loop-idiom"),
    ("loopfullunroll", "loop-unroll-full"),
    ("postorderfunctionattrs", "function-attrs"),
    ("reversepostorderfunctionattrs", "rpo-function-attrs"),
    ("deadargumentelimination", "deadargelim"),
    ("argumentpromotion", "argpromotion"),
    ("inliner", "inline"),
    ("promote", "mem2reg"),
    ("mergedloadstoremotion", "mldst-motion"),
    ("amdgpusimplifylibcalls", "amdgpu-simplifylib"),
];

pub(super) fn find(
    specimen: &Specimen,
    tools: &Optimized,
    compiler: &Memo<'_>,
    symptom: &Symptom,
    watcher: &dyn Watcher,
) -> Option<Suspect> {
    let opt = &tools.opt;
    let Ok(output) = opt.optimize(&specimen.job(&specimen.options).ok()?) else { return crashed(specimen, opt) };
    let back_end = Subject::of_tools(None, tools.llc.clone());
    let later = Specimen::read(output, specimen.name(), &back_end.own_options(&specimen.options)).ok();
    let later = later.filter(|it| *symptom != Symptom::WrongIr && symptom.shows_in(&it.check(back_end.compiler())));
    if let Some(later) = later {
        let mut suspect = find_pass(&later, symptom, &Memo::new(&back_end), watcher)?;
        suspect.evidence.insert(0, format!("{back_end} fails in the same way on opt's output, held to that IR."));
        return Some(suspect);
    }
    let transcript = Transcript::parse(&messages(specimen, opt, &["-print-after-all"])?);
    let case = specimen.failing_run(compiler).map(|(_, case)| case);
    let wrong = case.and_then(|case| first_wrong(specimen, &transcript, &case));
    let (index, evidence) = wrong.or_else(|| bisect(specimen, &transcript, compiler, symptom, watcher))?;
    let before = essence(transcript.before(index).unwrap_or(&specimen.text));
    let stage = &transcript.stages[index];
    Some(Suspect { before: Some(before), after: Some(essence(&stage.code)), ..suspect(opt, stage, evidence) })
}

fn with_flags(options: &Options, flags: &[&str]) -> Options {
    options.clone().with(|it| it.opt_args.extend(flags.iter().map(|&flag| flag.to_owned())))
}

fn messages(specimen: &Specimen, opt: &Opt, flags: &[&str]) -> Option<String> {
    let options = with_flags(&specimen.options, &[&["-print-module-scope", "-opt-bisect-limit=-1"], flags].concat());
    opt.messages(&specimen.job(&options).ok()?)
}

/// The pass that dies, or that leaves IR which does not verify.
fn crashed(specimen: &Specimen, opt: &Opt) -> Option<Suspect> {
    let messages = messages(specimen, opt, &["-print-before-all", "-print-after-all", "-verify-each"])?;
    let is_broken = messages.contains("LLVM ERROR: Broken") && messages.contains(" found after pass ");
    let transcript = Transcript::parse(&messages);
    let (stage, before) = match &transcript.unfinished {
        Some(stage) => (stage, &*stage.code),
        None => {
            let last = transcript.stages.len().checked_sub(1).filter(|_| is_broken)?;
            (&transcript.stages[last], transcript.before(last).unwrap_or(&specimen.text))
        }
    };
    let evidence = if is_broken {
        "With -verify-each, the IR is broken after this pass."
    } else {
        "opt starts this pass and never ends it."
    };
    Some(Suspect { before: Some(essence(before)), ..suspect(opt, stage, evidence.into()) })
}

/// The stage from which on the IR stays wrong. A pass may leave a false flag that the next one drops again.
fn first_wrong(specimen: &Specimen, transcript: &Transcript, case: &DefinedInput) -> Option<(usize, String)> {
    let (source, mut found) = (specimen.meaning(), None);
    let is_changed = |index: &usize| transcript.before(*index) != Some(&transcript.stages[*index].code);
    for index in (0..transcript.stages.len()).rev().filter(is_changed) {
        // The dump of a pass that has deleted its loop or function is empty.
        let module = wavediff_ir::read(&transcript.stages[index].code).ok();
        let Some(module) = module.filter(|it| it.function_named(specimen.name()).is_some()) else { continue };
        let module = specimen.options.meaning_of(&module);
        let mut stage = Stage::new("", &module);
        stage.may_speculate = true;
        let settings = specimen.options.interpreter_options();
        match StageRunner::new(&source, specimen.function, stage, settings).judge(case, None) {
            Refinement::Fails(reason) => found = Some((index, reason)),
            Refinement::Holds { .. } => break,
            Refinement::Unknown(_) => return None,
        }
    }
    found.map(|(index, reason)| (index, format!("The IR is right before this pass and wrong after it: {reason}.")))
}

/// The stage with which `-opt-bisect-limit` makes the build fail.
fn bisect(
    specimen: &Specimen,
    transcript: &Transcript,
    compiler: &dyn Compiler,
    symptom: &Symptom,
    watcher: &dyn Watcher,
) -> Option<(usize, String)> {
    let passes = |limit: &u32| {
        let options = with_flags(&specimen.options, &[&format!("-opt-bisect-limit={limit}")]);
        !watcher.is_cancelled() && !symptom.shows_in(&specimen.check_with(compiler, &options))
    };
    let limits = transcript.limits();
    let bad = *limits.get(limits.partition_point(passes))?;
    let index = transcript.stages.iter().position(|stage| stage.number == Some(bad))?;
    let evidence =
        format!("The interpreter does not see the fault. It first shows with opt's -opt-bisect-limit={bad}.");
    Some((index, evidence))
}

/// Releases before 21 print only a pass's class, so its name is looked for among those that `-passes` takes.
fn suspect(opt: &Opt, stage: &Dump, evidence: String) -> Suspect {
    let bare = |name: &str| name.replace('-', "");
    let listed = IDS.iter().find(|(class, _)| *class == bare(&stage.id)).map(|(_, id)| id.to_string());
    let pass = listed.or_else(|| opt.pass_names().into_iter().find(|name| bare(name) == bare(&stage.id)));
    let pass = pass.unwrap_or_else(|| stage.id.clone());
    Suspect { pass, can_be_skipped: true, is_in_opt: true, evidence: vec![evidence], ..Suspect::default() }
}
