//! Runs the program after each of llc's passes: IR in the interpreter, and machine IR in place of the object's code.

mod attributes;
mod heading;
mod ir;
mod lowered;
mod machine;
mod onset;
pub(crate) mod printed;
pub mod transcript;

use std::cell::OnceCell;

use wavediff_ir::Module;

pub use self::ir::{IrJudge, Poison};
use self::lowered::UNREADABLE;
use self::machine::Listings;
pub(crate) use self::machine::require_release;
pub use self::onset::Onset;
use self::transcript::{Dump, essence};
use crate::check::Examiner;
pub use crate::check::shows_in_stages;
use crate::search::DefinedInput;
use crate::{Build, Job, Llc, Symptom};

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

    /// The same stages, to be judged on other inputs.
    pub fn on(mut self, cases: &'a [DefinedInput]) -> Self {
        self.examiner.cases = cases;
        self
    }

    fn ir(&self) -> &[Dump] {
        self.ir.get_or_init(|| ir::record(self.llc, &self.job, &self.machine.stages[0].id))
    }

    fn ir_judge(&self) -> IrJudge<'_> {
        let Examiner { module, settings, cases, .. } = self.examiner;
        IrJudge { meaning: module, function: self.job.roots[0], options: self.job.options, settings, cases }
    }

    pub fn ir_passes(&self) -> impl DoubleEndedIterator<Item = Position> + use<> {
        (0..self.ir().len()).map(Position::Ir)
    }

    /// Without those that change only what no run depends on, such as the marks of liveness.
    pub fn machine_passes(&self) -> impl DoubleEndedIterator<Item = Position> {
        (0..self.machine.stages.len()).filter(|&index| self.machine.has_effect(index)).map(Position::Machine)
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
            Position::Ir(index) => {
                // Poison alone accuses a pass only where the finished code bears it out.
                let is_wrong = self.examiner.known_fault.is_some();
                let poison = if is_wrong { Poison::after(&self.ir()[..=index]) } else { Poison::Excused };
                let code = &self.ir()[index].code;
                match self.ir_judge().read(code, poison) {
                    Reading::Unknown(why) if is_wrong && why.starts_with(UNREADABLE) => {
                        ir::invalidity(self.llc, code).map_or(Reading::Unknown(why), Reading::Wrong)
                    }
                    reading => reading,
                }
            }
            Position::Machine(index) => {
                let longest = self.examiner.cases.iter().map(|it| it.reference.outcome.counts.steps).max();
                let steps = longest.unwrap_or(0).saturating_mul(STEPS_PER_STEP).saturating_add(SPARE_STEPS);
                let function = &self.examiner.module.functions[self.job.roots[0]];
                self.machine.load(index, function, steps).map_or_else(Reading::Unknown, |it| self.examiner.read(&it))
            }
        }
    }
}
