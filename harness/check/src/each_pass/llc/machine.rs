//! The machine IR after each pass that changes it, as `-print-changed` shows it.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use wavediff_emulator::CodeObject;
use wavediff_ir::{CallingConvention, Function};
use wavediff_mir::{Program, Role, Setting};

use super::heading::Heading;
use super::printed::MACHINE_CODE;
use super::transcript::{essence, numbering, with_flags};
use crate::{Build, Job, Llc};

/// The first release whose machine IR is understood.
const FIRST_RELEASE: u32 = 16;

pub(crate) fn require_release(llc: &Llc) -> Result<(), String> {
    if llc.version() < FIRST_RELEASE {
        Err(format!("machine IR is read only from llc {FIRST_RELEASE} on"))
    } else {
        Ok(())
    }
}

/// One function after one pass.
struct Listing {
    text: String,
    read: OnceCell<Result<Arc<wavediff_mir::Function>, String>>,
}

impl Listing {
    fn function(&self) -> &Result<Arc<wavediff_mir::Function>, String> {
        self.read.get_or_init(|| wavediff_mir::Function::read(&self.text).map(Arc::new).map_err(|it| it.to_string()))
    }
}

/// One run of a pass on one function.
struct Run {
    id: String,
    can_be_skipped: bool,
    /// The code that it leaves, unless that is the code that it was given.
    code: Option<String>,
}

pub(super) struct MachineStage {
    pub(super) id: String,
    pub(super) can_be_skipped: bool,
    has_frames: bool,
    functions: Vec<Rc<Listing>>,
}

pub(super) struct Listings {
    /// Never empty.
    pub(super) stages: Vec<MachineStage>,
    /// The object of the same run of llc.
    build: Build,
}

impl Listings {
    pub(super) fn record(llc: &Llc, job: &Job<'_>, build: &Build) -> Result<Self, String> {
        require_release(llc)?;
        // Variables with private linkage then have symbols.
        let labels = (llc.version() >= 19).then_some("-save-temp-labels");
        let flags: Vec<&str> = [Some("-print-changed"), labels, numbering(job.options)].into_iter().flatten().collect();
        let options = with_flags(job.options, &flags);
        let output = llc.transcribe(&Job { options: &options, ..*job }).ok_or("llc cannot be run")?;
        if output.is_cut {
            return Err("llc's machine IR is too long to read".into());
        }
        let target = build.target();
        let mut build = build.clone();
        build.code = CodeObject::load_with(&output.output, Some(target.chip), Some(target.wave_size))
            .map_err(|_| "llc gives no object when it prints machine IR")?;
        Ok(Self { stages: stages(runs(&output.messages))?, build })
    }

    pub(super) fn build(&self) -> &Build {
        &self.build
    }

    /// Whether a stage may run otherwise than the one before it.
    pub(super) fn has_effect(&self, index: usize) -> bool {
        let Some([earlier, own]) = index.checked_sub(1).map(|it| [&self.stages[it], &self.stages[index]]) else {
            return true;
        };
        let differ = |(a, b): (&Rc<Listing>, &Rc<Listing>)| !Rc::ptr_eq(a, b) && a.function() != b.function();
        earlier.has_frames != own.has_frames || earlier.functions.iter().zip(&own.functions).any(differ)
    }

    /// Whether a stage is SelectionDAG's, or one of GlobalISel's.
    pub(super) fn is_selecting(&self, index: usize) -> bool {
        index == 0 || self.stages[index..].iter().any(|it| it.id == "instruction-select")
    }

    /// The functions that a stage changes, before it and after it.
    pub(super) fn sides(&self, index: usize) -> (Option<String>, String) {
        let (earlier, own) = (index.checked_sub(1).map(|it| &self.stages[it].functions), &self.stages[index].functions);
        let is_changed = |&at: &usize| earlier.is_none_or(|earlier| !Rc::ptr_eq(&earlier[at], &own[at]));
        let side =
            |all: &Vec<Rc<Listing>>| (0..own.len()).filter(is_changed).map(|at| essence(&all[at].text)).collect();
        (earlier.map(side), side(own))
    }

    /// A build that runs a stage in place of its code.
    pub(super) fn load(&self, index: usize, root: &Function, steps: u64) -> Result<Build, String> {
        let stage = &self.stages[index];
        let read = |it: &Rc<Listing>| it.function().clone();
        let setting = Setting {
            root: root.name.clone(),
            is_entry_point: root.convention == CallingConvention::Kernel || root.convention.is_shader(),
            has_frames: stage.has_frames,
            flat_scratch: self.build.abi.flat_scratch,
            role: Role::Stage,
            steps,
        };
        let mut build = self.build.clone();
        build.code = Program::load(stage.functions.iter().map(read).collect::<Result<_, _>>()?, &build.code, setting)?;
        Ok(build)
    }
}

/// For each function, the passes from the one that first makes machine IR of it.
fn runs(messages: &str) -> Vec<Vec<Run>> {
    let (mut functions, mut bisected) = (Vec::<(&str, Vec<Run>)>::new(), None);
    let mut lines = messages.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(rest) = line.strip_prefix("BISECT: ") {
            bisected = rest.split_once(") ").map(|it| it.1);
        } else if let Some(heading) = Heading::read(line).filter(|it| !it.is_bookkeeping()) {
            let code = lines.next_if(|line| line.starts_with(MACHINE_CODE)).map(|first| {
                let rest = std::iter::from_fn(|| {
                    lines.next_if(|line| !line.starts_with("BISECT: ") && Heading::read(line).is_none())
                });
                std::iter::once(first).chain(rest).flat_map(|line| [line, "\n"]).collect()
            });
            let run = Run { id: heading.id(bisected), can_be_skipped: bisected.take().is_some(), code };
            match functions.iter_mut().rfind(|it| Some(it.0) == heading.function) {
                Some((_, runs)) => runs.push(run),
                None => functions.extend(heading.function.filter(|_| run.code.is_some()).map(|name| (name, vec![run]))),
            }
        }
    }
    functions.into_iter().map(|(_, runs)| runs).collect()
}

/// llc takes one function after the other through all its passes. A stage is all of them after the same pass.
fn stages(mut functions: Vec<Vec<Run>>) -> Result<Vec<MachineStage>, String> {
    let passes = functions.first().ok_or("llc shows no machine IR")?.len();
    let ids = |runs: &Vec<Run>| runs.iter().map(|it| it.id.clone()).collect::<Vec<_>>();
    if functions.windows(2).any(|pair| ids(&pair[0]) != ids(&pair[1])) {
        return Err("llc runs different passes on different functions".into());
    }
    let (mut stages, mut has_frames) = (Vec::<MachineStage>::new(), false);
    for pass in 0..passes {
        let Run { id, can_be_skipped, .. } = &functions[0][pass];
        let (id, can_be_skipped) = (id.clone(), *can_be_skipped);
        // Even a prologue without an instruction ends the runner's help.
        let is_prologue = id == "prologepilog";
        has_frames |= is_prologue;
        if is_prologue || functions.iter().any(|runs| runs[pass].code.is_some()) {
            let listing = |(index, runs): (usize, &mut Vec<Run>)| match runs[pass].code.take() {
                Some(text) => Rc::new(Listing { text, read: OnceCell::new() }),
                None => stages[stages.len() - 1].functions[index].clone(),
            };
            let functions = functions.iter_mut().enumerate().map(listing).collect();
            stages.push(MachineStage { id, can_be_skipped, has_frames, functions });
        }
    }
    Ok(stages)
}
