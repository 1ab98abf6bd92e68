//! Pairs of instructions that the hardware does not keep apart by itself.
//!
//! Every instruction between a producer and its consumer is one wait state, and `s_nop N` is N + 1. Decoding marks
//! the producers from which some path reaches a consumer too soon. Only those are followed at run time, so correct
//! code pays nothing, and only a path that is really taken is a fault.

use smallvec::SmallVec;
use wavediff_isa::{
    Branch, Chip, Element, Encoding, Family, Features, File, Flags, Format, Kind, Matrix, Opcode, Reg, Select,
};

use super::Sketch;
use crate::Rule;
use crate::machine::{Run, fault};
use crate::program::{Action, Step};

/// How many instructions the search from one producer may visit before it leaves the rest to run time.
const SEARCH_BUDGET: usize = 64;

/// The marked producers that a wave ran lately, and the wait states since each.
#[derive(Default)]
pub(crate) struct Producers(Vec<(usize, u32)>);

impl Producers {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Checks the step at `index`, and counts it.
    #[cold]
    pub(crate) fn advance(&mut self, steps: &[Step], index: usize, chip: Chip) -> Run {
        for (producer, passed) in &mut self.0 {
            let (producer, needed) = (&steps[*producer], required(&steps[*producer], &steps[index], chip));
            if *passed < needed {
                let detail = format!("{passed} of {needed} have passed since `{}`", producer.inst.display(chip));
                return fault(Rule::MissingWaitState, detail);
            }
            *passed += duration(&steps[index]);
        }
        self.0.retain(|&(producer, passed)| passed < reach(&steps[producer]));
        self.0.extend(steps[index].hazardous.then_some((index, 0)));
        Ok(())
    }
}

pub(crate) fn mark_hazards(steps: &mut [Step], chip: Chip) {
    for index in 0..steps.len() {
        steps[index].hazardous = may_reach_consumer(steps, index, chip);
    }
}

fn may_reach_consumer(steps: &[Step], producer: usize, chip: Chip) -> bool {
    let reach = reach(&steps[producer]);
    let mut paths = SmallVec::<[(usize, u32); 8]>::new();
    if reach > 0 {
        paths.push((producer + 1, 0));
    }
    for _ in 0..SEARCH_BUDGET {
        let Some((index, passed)) = paths.pop() else { return false };
        let step = &steps[index];
        if passed < required(&steps[producer], step, chip) {
            return true;
        }
        let (op, passed) = (step.inst.op, passed + duration(step));
        let leaves = matches!(op, Opcode::SEndpgm | Opcode::SSetpcB64 | Opcode::SSwappcB64 | Opcode::SCallB64);
        let goes_on = !leaves && op.kind() != Kind::Branch(Branch::Always) && !matches!(step.action, Action::End);
        for next in [goes_on.then_some(index + 1), step.target] {
            if let Some(next) = next.filter(|_| passed < reach) {
                paths.push((next, passed));
            }
        }
    }
    true
}

fn duration(step: &Step) -> u32 {
    if step.inst.op == Opcode::SNop { u32::from(step.inst.mods.simm16 & 15) + 1 } else { 1 }
}

/// The most wait states that any consumer needs after `producer`.
fn reach(producer: &Step) -> u32 {
    let (op, writes) = (producer.inst.op, &producer.writes);
    match op.format() {
        _ if matches!(op.kind(), Kind::Matrix(_)) => 20,
        format if format.is_vector_alu() && writes.iter().any(|reg| reg.file == File::Sgpr) => 5,
        format if format.is_vector_alu() => 3,
        _ if wide_store_data(producer).is_some() || is_setreg(op) => 2,
        _ => writes.contains(&Reg::M0).into(),
    }
}

/// The wait states that must come between the two.
fn required(producer: &Step, consumer: &Step, chip: Chip) -> u32 {
    let pair = Pair { producer, consumer, chip };
    match producer.inst.op.kind() {
        Kind::Matrix(matrix) => pair.after_matrix(matrix),
        _ if producer.inst.op.format().is_vector_alu() => pair.after_scalar_result().max(pair.after_vector_result()),
        _ => pair.after_other(),
    }
}

fn is_setreg(op: Opcode) -> bool {
    matches!(op, Opcode::SSetregB32 | Opcode::SSetregImm32B32)
}

/// The data of a store that is too wide to be read at once. A scalar offset register delays the store enough.
fn wide_store_data(step: &Step) -> Option<Reg> {
    let (op, srcs) = (step.inst.op, &step.inst.srcs);
    let stores = op.format().is_vector_memory() && matches!(op.kind(), Kind::Store { .. } | Kind::Atomic { .. });
    let delayed = op.format() == Format::Mubuf && srcs.get(2).is_some_and(|offset| offset.reg().is_some());
    srcs.last()?.reg().filter(|data| stores && !delayed && data.count > 2)
}

/// The greatest count among the rules that apply.
fn most<const N: usize>(rules: [(bool, u32); N]) -> u32 {
    rules.into_iter().map(|(applies, count)| if applies { count } else { 0 }).max().unwrap_or(0)
}

/// The passes that a matrix instruction takes.
fn passes(matrix: Matrix, chip: Chip) -> u32 {
    let twice_as_fast = chip.has_feature(Features::FORWARDING_HAZARDS) && matrix.blocks == 1 && is_narrow(matrix);
    u32::from(matrix.size) / if twice_as_fast { 4 } else { 2 }
}

fn is_narrow(matrix: Matrix) -> bool {
    !matches!(matrix.input, Element::F32 | Element::F64)
}

struct Pair<'a> {
    producer: &'a Step,
    consumer: &'a Step,
    chip: Chip,
}

impl Pair<'_> {
    fn writes(&self, reg: Reg) -> bool {
        self.producer.writes.iter().any(|written| written.overlaps(reg))
    }

    /// Whether the consumer reads a result in `file`.
    fn feeds(&self, file: File) -> bool {
        self.consumer.reads.iter().any(|&reg| reg.file == file && self.writes(reg))
    }

    fn feeds_source(&self, index: usize) -> bool {
        self.consumer.inst.srcs.get(index).and_then(|src| src.reg()).is_some_and(|reg| self.writes(reg))
    }

    /// Whether the consumer writes a vector register that the producer writes.
    fn is_overwritten(&self) -> bool {
        self.consumer.writes.iter().any(|&reg| reg.file != File::Sgpr && self.writes(reg))
    }

    fn after_other(&self) -> u32 {
        use Opcode::*;
        let (first, second, chip) = (&self.producer.inst, &self.consumer.inst, self.chip);
        let same_hardware_register = is_setreg(first.op) && (first.mods.simm16 ^ second.mods.simm16) & 63 == 0;
        let clobbers = |data: Reg| self.consumer.writes.iter().any(|reg| reg.overlaps(data));
        let clobbers_store = second.op.format().is_vector_alu() && wide_store_data(self.producer).is_some_and(clobbers);
        let indexes = matches!(second.op, SMovrelsB32 | SMovrelsB64 | SMovreldB32 | SMovreldB64);
        most([
            (same_hardware_register && second.op == SGetregB32, 2),
            (same_hardware_register && is_setreg(second.op), if chip.family <= Family::Gfx7 { 1 } else { 2 }),
            (
                clobbers_store && chip.family > Family::Gfx6,
                1 + u32::from(chip.has_feature(Features::FORWARDING_HAZARDS)),
            ),
            (indexes && self.writes(Reg::M0) && chip.family == Family::Gfx9, 1),
        ])
    }

    /// After a vector ALU instruction that writes scalar registers.
    fn after_scalar_result(&self) -> u32 {
        let (second, chip) = (&self.consumer.inst, self.chip);
        if !self.producer.written.may_meet(self.consumer.touched | Sketch::of([Reg::EXEC])) {
            return 0;
        }
        let (op, feeds, exec) = (second.op, self.feeds(File::Sgpr), self.writes(Reg::EXEC));
        if !feeds && !exec {
            return 0;
        }
        let (late, one_lane) = (chip.has_feature(Features::FORWARDING_HAZARDS), op.flags().contains(Flags::ONE_LANE));
        most([
            (feeds && op.format().is_vector_memory() && chip.family >= Family::Gfx8, 5),
            (feeds && op.format() == Format::Smem && chip.family == Family::Gfx6, 4),
            (one_lane && self.feeds_source(1), 4),
            (matches!(op, Opcode::VDivFmasF32 | Opcode::VDivFmasF64) && self.writes(Reg::VCC), 4),
            (exec && second.encoding == Encoding::Dpp, 5),
            (exec && matches!(op.kind(), Kind::Matrix(_)), 4),
            (late && exec && one_lane, 4),
            (late && feeds && op.format().is_vector_alu(), 2),
        ])
    }

    /// After a vector ALU instruction that writes vector registers.
    fn after_vector_result(&self) -> u32 {
        use Opcode::*;
        let (first, second, chip) = (&self.producer.inst, &self.consumer.inst, self.chip);
        if !self.producer.written.may_meet(self.consumer.touched) {
            return 0;
        }
        let (feeds, feeds_agpr) = (self.feeds(File::Vgpr), self.feeds(File::Agpr));
        let overwritten = self.is_overwritten();
        if !feeds && !feeds_agpr && !overwritten {
            return 0;
        }
        let (late, unified) =
            (chip.has_feature(Features::FORWARDING_HAZARDS), chip.has_feature(Features::UNIFIED_AGPRS));
        let (to_alu, to_matrix) = (second.op.format().is_vector_alu(), matches!(second.op.kind(), Kind::Matrix(_)));
        let to_factor = self.feeds_source(0) || self.feeds_source(1);
        let is_slow = |op: Opcode| op.flags().contains(Flags::TRANSCENDENTAL);
        let is_partial =
            first.encoding == Encoding::Sdwa && first.mods.sdwa.dst != Select::Dword || first.mods.op_sel & 8 != 0;
        let leaves_dot_chain = if second.op == first.op { to_factor } else { !to_matrix };
        most([
            (feeds && second.encoding == Encoding::Dpp, 2),
            (to_matrix && (feeds || feeds_agpr && unified), 2),
            (!unified && feeds && second.op == VAccvgprWriteB32, 2),
            (!unified && feeds_agpr, if to_factor { 3 } else { 1 }),
            (!unified && feeds && first.op == VAccvgprReadB32 && !to_alu, 2),
            (unified && first.op.flags().contains(Flags::DOT) && leaves_dot_chain && (feeds || to_alu), 3),
            (late && feeds && to_alu && (is_partial || is_slow(first.op) && !is_slow(second.op)), 1),
            (late && feeds && matches!(second.op, VReadlaneB32 | VReadfirstlaneB32), 1),
            (overwritten && matches!(second.op, VPermlane16SwapB32 | VPermlane32SwapB32), 2),
        ])
    }

    fn after_matrix(&self, matrix: Matrix) -> u32 {
        let (second, chip, passes) = (&self.consumer.inst, self.chip, passes(matrix, self.chip));
        let (feeds, unified) =
            (self.feeds(File::Vgpr) || self.feeds(File::Agpr), chip.has_feature(Features::UNIFIED_AGPRS));
        let until_written = match matrix.input {
            _ if !unified => passes + 2,
            Element::F64 if matrix.size == 4 => 6,
            Element::F32 if chip.has_feature(Features::FORWARDING_HAZARDS) => passes + 2,
            _ => passes + 3 + u32::from(chip.has_feature(Features::CDNA4_MATRIX) && is_narrow(matrix) && passes > 2),
        };
        let Kind::Matrix(next) = second.op.kind() else {
            return most([
                (feeds, until_written),
                (self.is_overwritten(), if unified { until_written } else { passes - 1 }),
            ]);
        };
        // A result is forwarded whole to the addend of the next instruction, but not in part.
        let in_part =
            self.feeds_source(2) && second.srcs[2] != self.producer.inst.defs[0] && next.input == matrix.input;
        let to_factor = self.feeds_source(0) || self.feeds_source(1);
        most([(to_factor, if unified { until_written } else { 4 }), (in_part, if unified { passes } else { 2 })])
    }
}
