//! Where one bank's values are live, along that bank's graph.
//!
//! Each value is followed back from its uses to its definition, so the cost is that of the answer.

use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::program::{Action, Constraint, Program, Step, Value};
use crate::error::{Error, Result};
use crate::mir::{Bank, Block};

/// The parts of a step, in their order.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// Fixed and tied uses are copied into place.
    Shuffle,
    Read,
    /// A call overwrites the caller-saved registers.
    Clobber,
    Write,
}

pub(super) fn position(step: usize, phase: Phase) -> u32 {
    step as u32 * 4 + phase as u32
}

/// The positions from `start` up to `end`, in which a register holds the bits of `origin`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub(super) start: u32,
    pub(super) end: u32,
    /// The first value in a chain of copies. Segments with the same one can share a register.
    pub(super) origin: Option<Value>,
}

impl Segment {
    pub(super) fn at(step: usize, phase: Phase, origin: Option<Value>) -> Self {
        let start = position(step, phase);
        Self { start, end: start + 1, origin }
    }

    /// The part of a sorted list of disjoint segments that overlaps this one.
    pub(super) fn overlap(self, sorted: &[Segment]) -> std::ops::Range<usize> {
        if sorted.last().is_none_or(|last| last.end <= self.start) {
            return sorted.len()..sorted.len();
        }
        let first = sorted.partition_point(|other| other.end <= self.start);
        first..first + sorted[first..].iter().take_while(|other| other.start < self.end).count()
    }

    /// Whether a sorted list of disjoint segments holds other bits at the same time.
    pub(super) fn conflicts(self, sorted: &[Segment]) -> bool {
        let first = sorted.partition_point(|other| other.end <= self.start);
        let mut overlapping = sorted[first..].iter().take_while(|other| other.start < self.end);
        overlapping.any(|other| self.origin.is_none() || other.origin != self.origin)
    }

    /// Adds it to a sorted list of disjoint segments, joined with those that it overlaps.
    pub(super) fn insert_into(mut self, sorted: &mut Vec<Segment>) {
        let overlap = self.overlap(sorted);
        for other in sorted.drain(overlap.clone()) {
            (self.start, self.end) = (self.start.min(other.start), self.end.max(other.end));
        }
        sorted.insert(overlap.start, self);
    }
}

pub(super) struct Liveness {
    /// Without the block's PHIs.
    pub(super) live_in: SecondaryMap<Block, Vec<Value>>,
    /// With the inputs of the successor's PHIs.
    pub(super) live_out: SecondaryMap<Block, Vec<Value>>,
    /// In order. A value of another bank has none.
    pub(super) segments: SecondaryMap<Value, SmallVec<[Segment; 1]>>,
}

impl Liveness {
    pub(super) fn new(program: &Program, bank: Bank) -> Result<Self> {
        let (live_in, live_out) = Default::default();
        let mut liveness = Self { live_in, live_out, segments: SecondaryMap::with_capacity(program.values.len()) };
        liveness.find_live_sets(program, bank)?;
        liveness.find_segments(program, bank);
        if bank == Bank::Scalar {
            liveness.keep_unused_parts(program);
        }
        Ok(liveness)
    }

    /// The first value in the chain of copies that ends in this one.
    pub(super) fn origin(&self, value: Value) -> Option<Value> {
        self.segments[value].last()?.origin
    }

    fn find_live_sets(&mut self, program: &Program, bank: Bank) -> Result<()> {
        // A value, a block that needs it, and whether that is at the block's end.
        let mut demands = Vec::new();
        for (block, data) in program.blocks_of(bank) {
            for step in &program.steps[data.steps.clone()] {
                let foreign = program.values_of(&step.uses, bank).filter(|&v| program.values[v].block != Some(block));
                demands.extend(foreign.map(|value| (value, block, false)));
            }
            for phi in program.phis_of(data, bank) {
                demands.extend(phi.inputs.iter().zip(data.predecessors(bank)).map(|(&v, &from)| (v, from, true)));
            }
        }
        demands.sort_unstable();
        while let Some((value, block, at_end)) = demands.pop() {
            if at_end && !add(&mut self.live_out[block], value) || program.values[value].block == Some(block) {
                continue;
            }
            if block.index() == 0 {
                let name = program.values[value].temp.map_or_else(|| value.to_string(), |temp| temp.to_string());
                let message = format!("a path in the {bank:?} graph reaches a use of {name} but not its definition");
                return Err(Error::Internal { pass: "select", message });
            }
            if add(&mut self.live_in[block], value) {
                demands.extend(program.blocks[block].predecessors(bank).iter().map(|&from| (value, from, true)));
            }
        }
        Ok(())
    }

    fn find_segments(&mut self, program: &Program, bank: Bank) {
        let mut previous_end = 0;
        for (block, data) in program.blocks_of(bank) {
            for &value in &self.live_in[block] {
                let segments = &mut self.segments[value];
                if let Some(&last) = segments.last().filter(|last| last.end != previous_end) {
                    segments.push(Segment::at(data.steps.start, Phase::Shuffle, last.origin));
                }
            }
            for phi in program.phis_of(data, bank) {
                self.segments[phi.value].push(Segment::at(data.steps.start, Phase::Write, Some(phi.value)));
            }
            for index in data.steps.clone() {
                self.add_step(program, bank, index, &program.steps[index]);
            }
            previous_end = position(data.steps.end, Phase::Shuffle);
            self.live_out[block].iter().for_each(|&value| extend(&mut self.segments[value], previous_end));
        }
    }

    /// To overwrite an unused part of a load's result, the wave must wait for the load. SGPRs are plentiful, so such a
    /// part keeps its register until another part is done with.
    fn keep_unused_parts(&mut self, program: &Program) {
        for (index, step) in program.steps.iter().enumerate() {
            let unused_end = position(index, Phase::Write) + 1;
            for (_, result) in program.operands_of(&step.defs, Bank::Scalar).filter(|(_, result)| result.count > 2) {
                let ends = result.values().map(|value| self.segments[value][0].end);
                if let Some(end) = ends.filter(|&end| end > unused_end).min() {
                    result.values().for_each(|value| extend(&mut self.segments[value][..1], end));
                }
            }
        }
    }

    fn add_step(&mut self, program: &Program, bank: Bank, index: usize, step: &Step) {
        for (_, operand) in program.operands_of(&step.uses, bank) {
            let phase = if operand.constraint == Constraint::Any { Phase::Read } else { Phase::Shuffle };
            operand.values().for_each(|value| extend(&mut self.segments[value], position(index, phase) + 1));
            if operand.constraint == Constraint::Tied {
                for (value, result) in operand.values().zip(program.operands[step.defs.start].values()) {
                    let in_place = Segment::at(index, Phase::Read, self.origin(value));
                    self.segments[result].push(in_place);
                }
            }
        }
        let copied = if let Action::Copy(value) = step.action { program.copied_value(value, bank) } else { None };
        for (_, operand) in program.operands_of(&step.defs, bank) {
            let phase = if operand.constraint == Constraint::Early { Phase::Read } else { Phase::Write };
            for value in operand.values() {
                let origin = copied.map_or(Some(value), |source| self.origin(source));
                let end = position(index, Phase::Write) + 1;
                self.segments[value].push(Segment { start: position(index, phase), end, origin });
            }
        }
    }
}

/// Values are followed one at a time, so only the last of a list can be this one.
fn add(list: &mut Vec<Value>, value: Value) -> bool {
    let is_new = list.last() != Some(&value);
    if is_new {
        list.push(value);
    }
    is_new
}

fn extend(segments: &mut [Segment], end: u32) {
    if let Some(last) = segments.last_mut() {
        last.end = last.end.max(end);
    }
}
