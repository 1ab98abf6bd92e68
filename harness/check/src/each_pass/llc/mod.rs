//! Runs the program after each of llc's passes: IR in the interpreter, and machine IR in place of the object's code.

mod attributes;
mod heading;
mod lowered;
mod machine;
pub mod transcript;

use std::cell::OnceCell;

use wavediff_ir::{FunctionId, Module};

pub use self::lowered::read_lowered;
use self::machine::Listings;
pub(crate) use self::machine::{FIRST_RELEASE, listings};
use self::transcript::{Dump, Transcript, essence, with_flags};
use super::refinement::{Refinement, StageRunner};
use crate::check::Examiner;
pub use crate::check::shows_in_stages;
use crate::search::DefinedInput;
use crate::{Build, Job, Llc, Stage, Symptom};

/// The steps that a stage may take for each of the interpreter's, and beside those.
const STEPS_PER_STEP: u64 = 400;
const SPARE_STEPS: u64 = 200_000;

/// How the program after a pass stands to the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reading {
    Right,
    /// With what is wrong.
    Wrong(String),
    /// With the cause.
    Unknown(String),
}

/// One run of a pass that changes the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Ir(usize),
    Machine(usize),
}

/// What is known of a pass.
pub struct Pass {
    pub id: String,
    pub can_be_skipped: bool,
    pub before: Option<String>,
    pub after: String,
}

/// Where a program goes wrong for good.
pub enum Onset {
    /// It is right after the last pass.
    Emission,
    /// It is right before the first of these passes, and wrong after the last. `obstacle` says why those before the
    /// last could not be run.
    Among { passes: Vec<Position>, reason: String, obstacle: Option<String> },
    /// It is right before these passes, and cannot be run after any of them.
    Beyond { passes: Vec<Position>, obstacle: String },
}

/// llc's passes over one function, and the inputs on which they are judged.
pub struct Stages<'a> {
    llc: &'a Llc,
    job: Job<'a>,
    examiner: Examiner<'a>,
    machine: Listings,
    /// Printing it takes long, and it is not needed once a machine stage is right.
    ir: OnceCell<Vec<Dump>>,
}

impl<'a> Stages<'a> {
    /// Runs llc on a job with one root. `build` is llc's code for that, and `meaning` the module as the options mean it.
    ///
    /// It fails, and says why, if llc shows no machine IR that can be read.
    pub fn record(
        llc: &'a Llc,
        job: Job<'a>,
        (meaning, build): (&'a Module, &'a Build),
        cases: &'a [DefinedInput],
    ) -> Result<Self, String> {
        let machine = Listings::record(llc, &job, build)?;
        let examiner = Examiner::new(meaning, job.roots[0], build, job.options, cases);
        Ok(Self { llc, job, examiner, machine, ir: OnceCell::new() })
    }

    /// Says how the finished code is wrong. A stage must then be right under many kinds of garbage, and is wrong if it
    /// runs out of steps where that code never ends.
    pub fn expect(&mut self, symptom: &Symptom) {
        self.examiner.known_fault = Some(symptom.clone());
    }

    fn function(&self) -> FunctionId {
        self.job.roots[0]
    }

    fn ir(&self) -> &[Dump] {
        self.ir.get_or_init(|| {
            let stop = format!("-stop-before={}", self.machine.stages[0].id);
            let mut flags = vec!["-print-module-scope", "-print-after-all", &stop];
            flags.extend(transcript::numbering(self.job.options));
            let options = with_flags(self.job.options, &flags);
            let messages = self.llc.messages(&Job { options: &options, ..self.job }).unwrap_or_default();
            let mut dumps = Transcript::parse(&messages).stages;
            // The structurizer prints only its regions. Its work first shows after a pass that does no more than add marks.
            for index in 1..dumps.len() {
                if dumps[index].id == "amdgpu-annotate-uniform" && dumps[index - 1].id == "structurizecfg" {
                    dumps[index - 1].code = dumps[index].code.clone();
                }
            }
            dumps.retain(|it| it.id != "DummyCGSCCPass" && !it.is_machine_code && it.code.contains("\ndefine "));
            dumps.dedup_by(|later, earlier| later.code == earlier.code);
            dumps
        })
    }

    pub fn ir_passes(&self) -> impl DoubleEndedIterator<Item = Position> + use<> {
        (0..self.ir().len()).map(Position::Ir)
    }

    pub fn machine_passes(&self) -> impl DoubleEndedIterator<Item = Position> + use<> {
        (0..self.machine.stages.len()).map(Position::Machine)
    }

    pub fn id(&self, position: Position) -> &str {
        match position {
            Position::Ir(index) => &self.ir()[index].id,
            Position::Machine(index) => &self.machine.stages[index].id,
        }
    }

    pub fn pass(&self, position: Position) -> Pass {
        let ir = |count: usize| self.ir()[..count].last().map(|it| essence(&it.code));
        let (can_be_skipped, before, after) = match position {
            Position::Ir(index) => (self.ir()[index].number.is_some(), ir(index), essence(&self.ir()[index].code)),
            Position::Machine(index) => {
                let (before, after) = self.machine.sides(index);
                (self.machine.stages[index].can_be_skipped, before.or_else(|| ir(self.ir().len())), after)
            }
        };
        Pass { id: self.id(position).into(), can_be_skipped, before, after }
    }

    /// Runs the program as a pass leaves it.
    pub fn read(&self, position: Position) -> Reading {
        match position {
            Position::Ir(index) => self.interpret(index, false),
            Position::Machine(index) => {
                let longest = self.examiner.cases.iter().map(|it| it.reference.outcome.counts.steps).max();
                let steps = longest.unwrap_or(0).saturating_mul(STEPS_PER_STEP).saturating_add(SPARE_STEPS);
                let function = &self.examiner.module.functions[self.function()];
                self.machine.load(index, function, steps).map_or_else(Reading::Unknown, |it| self.examiner.read(&it))
            }
        }
    }

    /// llc's late passes rely on the target, and it does not say which.
    fn interpret(&self, index: usize, keeps_flags: bool) -> Reading {
        let module = match read_lowered(&self.ir()[index].code, keeps_flags) {
            Ok(module) => module,
            Err(why) => return Reading::Unknown(why),
        };
        let module = self.job.options.meaning_of(&module);
        // Poison alone accuses a pass only where the finished code bears it out.
        let is_excused = self.examiner.known_fault.is_none() || spreads_poison(&self.ir()[..=index]);
        let excuses_poison = is_excused && !keeps_flags;
        let stage = Stage { is_lowered: true, ..Stage::new("", &module) };
        let mut runner = StageRunner::new(self.examiner.module, self.function(), stage, self.examiner.settings)
            .excusing_poison(excuses_poison);
        let (mut unknown, mut compared) = (None, 0);
        for case in self.examiner.cases {
            match runner.judge(case, None) {
                Refinement::Holds { compared_bytes } => compared += compared_bytes,
                Refinement::Unknown(cause) => unknown = unknown.or(Some(cause)),
                Refinement::Fails(reason) => return Reading::Wrong(reason),
            }
        }
        unknown.or((compared == 0).then(|| "no result can be compared".into())).map_or(Reading::Right, Reading::Unknown)
    }

    /// Goes back from the last pass to the last after which the program is right. The finished code must be wrong.
    pub fn onset(&self) -> Onset {
        if self.examiner.read(self.machine.build()) == Reading::Right {
            // Only a race that is taken the other way round shows the fault.
            let obstacle = "the order of accesses is judged only in the finished code".into();
            return Onset::Beyond { passes: Vec::new(), obstacle };
        }
        let (mut passes, mut reason, mut obstacle) = (Vec::new(), None, None);
        let earlier = std::iter::once_with(|| self.ir_passes().rev()).flatten();
        for position in self.machine_passes().rev().chain(earlier) {
            match self.read(position) {
                Reading::Right => break,
                Reading::Wrong(why) => (passes, reason, obstacle) = (Vec::new(), Some(why), None),
                Reading::Unknown(why) => obstacle = Some(why),
            }
            passes.insert(0, position);
        }
        match (reason, obstacle) {
            (None, None) => Onset::Emission,
            (None, Some(obstacle)) => Onset::Beyond { passes, obstacle },
            (Some(reason), obstacle) => {
                let promise = (passes.last() == Some(&Position::Machine(0))).then(|| self.false_promise()).flatten();
                match promise {
                    Some((position, reason)) => Onset::Among { passes: vec![position], reason, obstacle: None },
                    None => Onset::Among { passes, reason, obstacle },
                }
            }
        }
    }

    /// The IR pass that leaves a false attribute or flag for instruction selection to believe, and what that is.
    fn false_promise(&self) -> Option<(Position, String)> {
        let last = self.ir().len().checked_sub(1)?;
        // The pass from which on there is a complaint.
        let since = |complaint: &dyn Fn(usize) -> Option<String>| {
            (0..=last).rev().map_while(|index| Some((index, complaint(index)?))).last().filter(|it| it.0 > 0)
        };
        let attribute = |index: usize| attributes::false_attribute(&self.ir()[index].code);
        let flag = |index: usize| match self.interpret(index, true) {
            Reading::Wrong(reason) if self.interpret(index, false) == Reading::Right => {
                Some(format!("a flag that it leaves is false: {reason}"))
            }
            _ => None,
        };
        let (index, reason) = since(&attribute).or_else(|| since(&flag))?;
        Some((Position::Ir(index), reason))
    }
}

/// Whether one of some passes packs elements into words, so that poison spreads.
pub fn spreads_poison(passes: &[Dump]) -> bool {
    passes.iter().any(|it| matches!(&*it.id, "load-store-vectorizer" | "amdgpu-late-codegenprepare"))
}
