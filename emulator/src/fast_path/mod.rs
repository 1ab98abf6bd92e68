//! The fast part of the machine's loop: arithmetic, waits and branches, for as long as no rule can object.
//!
//! None of these instructions gives the rules more to look at, so the checks are made once for a whole stretch of them.
//! This path reports nothing. It stops before a step that is in any doubt, and the full loop takes that one.

#[cfg(target_arch = "x86_64")]
mod accumulator;
#[cfg(target_arch = "x86_64")]
mod inline;
mod loops;
mod lower;
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only the inline operations read most of it"))]
mod op;

use multiversion::multiversion;
use multiversion::target::match_target;
use wavediff_isa::Chip;

use self::lower::Lowering;
pub(crate) use self::op::Op;
use self::op::OpKind;
use crate::program::{Action, Step};
use crate::rows::WAVE32;
use crate::scalar::{Control, complete_wait, is_taken, reads_wrong_vccz};
use crate::wave::{Counts, Wave};
use crate::{Approximation, LANES};

/// The steps from some step on that the fast path may take in a row. Only the last may be a branch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stretch {
    length: u8,
    is_approximate: bool,
    registers: Counts,
    /// Where the step's own operations start. They end where those of the next step start.
    first_op: u32,
    /// If the stretch branches back to its start, where the operations of each round after the first start and end.
    later_rounds: [u32; 2],
}

impl Stretch {
    pub(crate) fn length(self) -> usize {
        self.length.into()
    }
}

/// Gives each step its stretch, once branch targets and hazards are known. Returns the operations that run them.
pub(crate) fn mark_stretches(steps: &mut [Step]) -> Vec<Op> {
    let mut rest = Stretch::default();
    for step in steps.iter_mut().rev() {
        let before = |rest: Stretch, is_approximate: bool| Stretch {
            length: rest.length.saturating_add(1),
            is_approximate: rest.is_approximate || is_approximate,
            registers: rest.registers.max(step.registers),
            ..Stretch::default()
        };
        rest = match &step.action {
            _ if step.hazardous => Stretch::default(),
            Action::Scalar(_) | Action::Hint | Action::Control(Control::Wait(_)) => before(rest, false),
            Action::Vector(vector) => before(rest, vector.is_approximate()),
            Action::Dual(dual) => before(rest, dual.is_approximate()),
            Action::Uniform(uniform) => before(rest, uniform.is_approximate()),
            Action::Control(Control::Branch(_)) if step.target.is_some() => before(Stretch::default(), false),
            _ => Stretch::default(),
        };
        step.stretch = rest;
    }
    let mut lowering = Lowering::new(steps.len(), runs_inline());
    for (index, step) in steps.iter_mut().enumerate() {
        step.stretch.first_op = lowering.len();
        if step.stretch.length > 0 {
            lowering.add(index as u32, step);
        }
    }
    for last in 0..steps.len() {
        let is_loop = |&first: &usize| first <= last && first + steps[first].stretch.length() == last + 1;
        if let Some(first) = steps[last].target.filter(is_loop) {
            let ops = steps[first].stretch.first_op..steps[last + 1].stretch.first_op;
            steps[first].stretch.later_rounds = lowering.add_later_rounds(ops, steps);
        }
    }
    lowering.finish()
}

/// Runs a wave until it has `executed` so many instructions at most, and says whether any may be approximate.
#[inline]
pub(crate) fn run_stretches(
    wave: &mut Wave,
    steps: &[Step],
    ops: &[Op],
    until: u64,
    chip: Chip,
    approximation: Approximation,
) -> bool {
    match wave.size() {
        _ if steps[wave.position.step].stretch.length == 0 => false,
        LANES => run_sized::<LANES>(wave, steps, ops, until, chip, approximation),
        _ => run_sized::<WAVE32>(wave, steps, ops, until, chip, approximation),
    }
}

/// How a run of operations has ended.
enum Exit {
    /// This step is left to the full loop.
    Before(usize),
    Through,
    /// The branch at the end was taken to this step.
    To(usize),
}

/// Whether the host takes the build of [`run_sized`] that has the inline operations.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
fn runs_inline() -> bool {
    match_target! {
        "x86_64+avx2+fma+bmi1+bmi2" => true,
        _ => false,
    }
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2"))]
fn run_sized<const N: usize>(
    wave: &mut Wave,
    steps: &[Step],
    ops: &[Op],
    until: u64,
    chip: Chip,
    approximation: Approximation,
) -> bool {
    let (is_neutral, mut approximate) = (wave.mode.is_neutral(), false);
    while let length @ 1.. = cleared(wave, steps, until, chip) {
        let start = wave.position.step;
        let stretch = &steps[start].stretch;
        approximate |= stretch.is_approximate;
        let mut round = &ops[stretch.first_op as usize..steps[start + length].stretch.first_op as usize];
        // A loop of one stretch stays cleared.
        loop {
            let mut rest = round;
            let exit = loop {
                if rest.first().is_some_and(|op| op.kind != OpKind::Step) {
                    rest = match_target! {
                        "x86_64+avx2+fma+bmi1+bmi2" => inline::run::<N>(wave, rest, round, until, is_neutral),
                        _ => rest,
                    };
                }
                let [op, later @ ..] = rest else { break Exit::Through };
                if let Some(exit) = run_action::<N>(wave, steps, op, is_neutral, approximation) {
                    break exit;
                }
                rest = later;
            };
            let (done, next) = match exit {
                Exit::Before(step) => (step - start, step),
                Exit::Through => (length, start + length),
                Exit::To(step) => (length, step),
            };
            (wave.position.step, wave.executed) = (next, wave.executed + done as u64);
            if done < length {
                return approximate;
            }
            if next != start || until - wave.executed < length as u64 {
                break;
            }
            round = &ops[stretch.later_rounds[0] as usize..stretch.later_rounds[1] as usize];
        }
    }
    approximate
}

/// Runs an operation by its step's action, and says if that ends the stretch.
#[inline(always)]
fn run_action<const N: usize>(
    wave: &mut Wave,
    steps: &[Step],
    op: &Op,
    is_neutral: bool,
    approximation: Approximation,
) -> Option<Exit> {
    let step = &steps[op.step as usize];
    let is_done = match &step.action {
        Action::Scalar(arithmetic) => {
            arithmetic.run(wave);
            true
        }
        Action::Vector(vector) => vector.try_run::<N>(wave, is_neutral, approximation),
        Action::Dual(dual) if N == WAVE32 => match op.part {
            Some(part) => dual.part(part).try_run::<N>(wave, is_neutral, approximation),
            None => dual.run_if_sure(wave, approximation),
        },
        Action::Uniform(uniform) => uniform.run(wave, approximation).is_ok(),
        Action::Control(Control::Wait(counts)) => {
            complete_wait(wave, *counts);
            true
        }
        Action::Control(Control::Branch(when)) if !reads_wrong_vccz(*when, wave) => {
            return Some(step.target.filter(|_| is_taken(*when, wave)).map_or(Exit::Through, Exit::To));
        }
        _ => false,
    };
    (!is_done).then_some(Exit::Before(op.step as usize))
}

/// How many of the next steps are known to break no rule.
#[inline(always)]
fn cleared(wave: &mut Wave, steps: &[Step], until: u64, chip: Chip) -> usize {
    let Stretch { length, registers, .. } = steps[wave.position.step].stretch;
    let run = &steps[wave.position.step..][..u64::from(length).min(until - wave.executed) as usize];
    if wave.indexing || !wave.producers.is_empty() || registers.exceeds(wave.filled) && wave.provide(registers).is_err()
    {
        return 0;
    }
    if wave.outstanding.blocks_registers() {
        // A wait may free registers, so once one has passed, an overlap only ends the run and is looked at afterwards.
        let mut has_waited = false;
        let is_clear = |step: &&Step| {
            has_waited |= matches!(step.action, Action::Control(Control::Wait(_)));
            if has_waited { !wave.outstanding.may_block(step) } else { wave.outstanding.check(step, chip).is_ok() }
        };
        return run.iter().take_while(is_clear).count();
    }
    run.len()
}
