//! The loop that runs one wave: check an instruction against the hardware's rules, then carry it out.

use wavediff_isa::{LaneMask, Target, WaitCounts};

use crate::fast_path::run_stretches;
use crate::garbage::Reads;
use crate::memory::Local;
use crate::observer::{Event, Observer};
use crate::ordering::{Histories, LdsSharing, Tracker};
use crate::probe::probe_garbage;
use crate::program::{Action, Program, Routine, Step};
use crate::scalar::{Flow, indexing};
use crate::stop::{Run, Stop, fault, unsupported};
use crate::vector::{convert, matrix, wmma};
use crate::wave::{Position, Status, Wave};
use crate::{End, Fault, Memory, Options, Outcome, Rule, Schedule, Site};

/// What the waves of a group share.
#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) lds: Local,
    /// Whether its waves can race on LDS, and are watched for that.
    pub(crate) has_several_waves: bool,
    pub(crate) sharing: LdsSharing,
    pub(crate) histories: Histories,
}

/// One launch or call in progress.
pub(crate) struct Machine<'a> {
    pub(crate) target: Target,
    pub(crate) memory: &'a mut Memory,
    pub(crate) options: Options,
    pub(crate) schedule: Schedule,
    /// The group and wave that rest under [`Schedule::Contended`], and how often they have.
    pub(crate) rester: Option<((u32, u32), u32)>,
    /// The running group's id, number and memory.
    pub(crate) group: [u32; 3],
    pub(crate) group_number: u32,
    pub(crate) shared: Shared,
    /// Whether to note which waves use global memory, and whether waves may have raced on LDS.
    pub(crate) notes_sharing: bool,
    pub(crate) has_raced: bool,
    /// Whether some plain loads are known to stand for atomic ones.
    pub(crate) has_atomic_loads: bool,
    pub(crate) tracker: Option<Box<Tracker>>,
    /// The lanes in which the running atomic has changed memory.
    pub(crate) updated: LaneMask,
    /// The address at which a call is over.
    pub(crate) exit: Option<u64>,
    /// Nothing states how much stack the code needs, so running out is no fault of the code's.
    pub(crate) open_stack: bool,
    pub(crate) garbage_reads: Reads,
    pub(crate) program: &'a Program,
    observer: Option<&'a mut dyn Observer>,
    pub(crate) executed: u64,
    approximate: bool,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        program: &'a Program,
        memory: &'a mut Memory,
        options: Options,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        Self {
            target: program.target,
            memory,
            options,
            schedule: Schedule::Forward,
            rester: None,
            group: [0; 3],
            group_number: 0,
            shared: Shared::default(),
            notes_sharing: false,
            has_raced: false,
            has_atomic_loads: false,
            tracker: None,
            updated: LaneMask::NONE,
            exit: None,
            open_stack: false,
            garbage_reads: Reads::default(),
            program,
            observer,
            executed: 0,
            approximate: false,
        }
    }

    pub(crate) fn outcome(self, result: Result<(), Box<End>>) -> Outcome {
        let end = result.map_or_else(|end| *end, |()| End::Finished);
        Outcome { end, executed: self.executed, approximate: self.approximate, garbage_reads: self.garbage_reads }
    }

    /// Runs a wave until it ends, reaches a barrier, waits for another or has run `slice` instructions.
    pub(crate) fn run(&mut self, wave: &mut Wave, slice: u64) -> Result<(), Box<End>> {
        if self.memory.code().guest.is_some() {
            return self.run_guest(wave);
        }
        let before = wave.executed;
        let until = before.saturating_add(slice).min(self.options.steps);
        let mut result = Ok(());
        while result.is_ok() && wave.status == Status::Ready && wave.executed < until {
            result = self.run_routine(wave, until);
        }
        if result.is_ok() && wave.status == Status::Ready && wave.executed >= self.options.steps {
            result = Err(Box::new(Stop::StepLimit));
        }
        self.executed += wave.executed - before;
        result.map_err(|stop| self.end(wave, *stop).into())
    }

    pub(crate) fn end(&self, wave: &Wave, stop: Stop) -> End {
        let site = self.program.routine(wave.position).site(wave.position.step);
        match stop {
            Stop::Fault { rule, detail, lane } => {
                End::Fault(Fault { rule, detail, site, group: self.group, wave: wave.number, lane, rival: None })
            }
            Stop::InFlight(detail, first) => {
                let detail = format!("{detail} ({})", self.program.routine(first).site(first.step));
                self.end(wave, Stop::Fault { rule: Rule::MissingWait, detail, lane: None })
            }
            Stop::Unsupported(what) => End::Unsupported(format!("{what}: {site}")),
            Stop::Undecodable(word, error) if error.is_illegal() => {
                let (rule, site) =
                    (Rule::IllegalInstruction, Site { instruction: format!(".long {word:#010x}"), ..site });
                End::Fault(Fault {
                    rule,
                    detail: error.to_string(),
                    site,
                    group: self.group,
                    wave: wave.number,
                    lane: None,
                    rival: None,
                })
            }
            Stop::Undecodable(word, error) => End::Unsupported(format!(
                "the instruction {word:#010x} ({error}) at {}+{:#x}",
                site.function, site.offset
            )),
            Stop::Trap => End::Trap(site),
            Stop::StepLimit => End::StepLimit,
        }
    }

    fn run_routine(&mut self, wave: &mut Wave, until: u64) -> Run {
        let routine = self.program.routine(wave.position);
        let (steps, ops) = routine.decoded();
        let watched = self.observer.is_some() || self.options.garbage.is_probing();
        while wave.executed < until {
            if self.options.fast_paths && !watched {
                self.approximate |=
                    run_stretches(wave, steps, ops, until, self.target.chip, self.options.approximation);
                if wave.executed == until {
                    break;
                }
            }
            let step = &steps[wave.position.step];
            self.check(wave, routine, step)?;
            let flow = if watched { self.execute_watched(wave, routine, step)? } else { self.execute(wave, step)? };
            wave.executed += 1;
            match flow {
                Flow::Next => wave.position.step += 1,
                Flow::Branch(target) => wave.position.step = target,
                Flow::Jump(address) => return self.jump(wave, address),
                Flow::Barrier => {
                    (wave.status, wave.position.step) = (Status::AtBarrier, wave.position.step + 1);
                    break;
                }
                Flow::Wait => {
                    (wave.status, wave.position.step) = (Status::Waiting, wave.position.step + 1);
                    break;
                }
                Flow::Finish if step.inst.op == wavediff_isa::Opcode::SEndpgm => {
                    // It waits for everything first.
                    wave.outstanding.wait(WaitCounts::ZERO);
                    wave.status = Status::Done;
                    break;
                }
                Flow::Finish => {
                    wave.executed -= 1;
                    wave.status = Status::Done;
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn check(&self, wave: &mut Wave, routine: &Routine, step: &Step) -> Run {
        if step.registers.exceeds(wave.filled) {
            wave.provide(step.registers)?;
        }
        if wave.outstanding.blocks_registers() {
            wave.outstanding.check(step, self.target.chip)?;
        }
        if step.hazardous || !wave.producers.is_empty() {
            wave.producers.advance(routine.steps(), wave.position.step, self.target)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn execute(&mut self, wave: &mut Wave, step: &Step) -> Run<Flow> {
        match &step.action {
            Action::Scalar(arithmetic) => arithmetic.run(wave),
            Action::Vector(_) if wave.indexing => self.execute_indexed(wave, step)?,
            Action::Vector(vector) => {
                self.approximate |= vector.is_approximate();
                vector.run(wave, self.options.approximation)?;
            }
            Action::Dual(dual) => {
                self.approximate |= dual.is_approximate();
                dual.run(wave, self.options.approximation)?;
            }
            Action::Uniform(uniform) => {
                self.approximate |= uniform.is_approximate();
                uniform.run(wave, self.options.approximation)?;
            }
            Action::Hint => {}
            Action::Control(control) => return control.run(wave, step, self.target.chip),
            Action::Relative => self.execute_indexed(wave, step)?,
            Action::CrossLane(handler) => {
                handler(wave, &step.inst);
                wave.count_cross_lane(&step.inst, self.target.chip);
            }
            Action::Matrix(shape) => matrix::run(wave, &step.inst, *shape, self.target.chip),
            Action::Wmma(shape) => wmma::run(wave, &step.inst, *shape),
            Action::Convert(conversion) => convert::run(wave, &step.inst, *conversion, self.target.chip),
            Action::ScalarMemory => self.scalar_memory(wave, step)?,
            Action::VectorMemory => return self.vector_memory(wave, step),
            Action::End if self.exit == Some(step.address) => return Ok(Flow::Finish),
            Action::End => return fault(Rule::BadJump, "control runs past the end of the function".into()),
            Action::Stop(stop) => return Err(Box::new(stop.clone())),
        }
        Ok(Flow::Next)
    }

    /// Runs an instruction whose register numbers depend on M0, as the plain one that it amounts to.
    #[cold]
    fn execute_indexed(&mut self, wave: &mut Wave, step: &Step) -> Run {
        wave.provide(wave.declared)?;
        let Some(inst) = indexing::resolve(&step.inst, wave) else { return Ok(()) };
        match Action::of(&inst, self.target) {
            Some(Action::CrossLane(handler)) => handler(wave, &inst),
            Some(Action::Scalar(arithmetic)) => arithmetic.run(wave),
            Some(Action::Vector(vector)) => {
                self.approximate |= vector.is_approximate();
                vector.run(wave, self.options.approximation)?;
            }
            _ => {}
        }
        Ok(())
    }

    #[cold]
    fn execute_watched(&mut self, wave: &mut Wave, routine: &Routine, step: &Step) -> Run<Flow> {
        let (group, Position { step: index, .. }) = (self.group, wave.position);
        if self.options.garbage.is_probing() {
            probe_garbage(wave, step, &mut self.garbage_reads);
        }
        let is_instruction = !matches!(step.action, Action::End | Action::Stop(_));
        if let Some(observer) = self.observer.as_mut().filter(|_| is_instruction) {
            observer.before(&Event::new(&routine.name, step, group, wave));
        }
        self.updated = LaneMask::NONE;
        let flow = self.execute(wave, step);
        if let Some(observer) = self.observer.as_mut().filter(|_| is_instruction && flow.is_ok()) {
            let event = Event::new(&routine.name, step, group, wave);
            observer.after(&event);
            if !self.updated.is_empty() {
                observer.updated(&event, self.updated.0);
            }
        }
        let blame = |detail| Fault {
            rule: Rule::Garbage,
            detail,
            site: routine.site(index),
            group,
            wave: wave.number,
            lane: None,
            rival: None,
        };
        self.garbage_reads.settle(blame);
        flow
    }

    fn jump(&self, wave: &mut Wave, address: u64) -> Run {
        // A jump through a register outlasts every wait state.
        wave.producers.clear();
        let target = self.program.find(address);
        wave.calls.follow(self.program, wave.position, address, target)?;
        if self.exit == Some(address) {
            wave.status = Status::Done;
            return Ok(());
        }
        let Some(position) = target else {
            return match self.memory.code().undefined_symbol_at(address) {
                Some(name) => unsupported(format!("a body for the external function `{name}`")),
                None => fault(Rule::BadJump, format!("no instruction starts at {address:#x}")),
            };
        };
        wave.position = position;
        Ok(())
    }
}
