//! Inserts `s_nop` where the hardware does not check a dependency and needs wait states between two instructions.
//!
//! Every instruction is one wait state, so this runs after everything that could remove one. The rules for matrix
//! instructions are one bound for each size, which is sometimes more than a chip needs.

use wavediff_isa::{
    Chip, Element, Encoding, Family, Features, File, Flags, Format, Inst, Kind, Matrix, Opcode, Operand, Reg, Select,
    State,
};

use super::code::{Code, Guarded, Line, Tracker, join_least, leaves_function, reads, stored_data, writes};

/// The most wait states that one `s_nop` gives on every chip.
const LONGEST_NOP: u8 = 8;

/// Scalar registers below this one hold nothing that a caller reads after the call.
const FIRST_PRESERVED_SGPR: u16 = 30;

/// The registers in which a callee may have just put its results.
const RESULT_VGPRS: Reg = Reg::vgpr(0, 32);

pub(super) fn insert(chip: Chip, code: &mut Code) {
    let minds_vector_writes = code.lines().any(|line| distance_from_vector_write(chip, &line.inst) > 0);
    code.guard_with(&Hazards { chip, minds_vector_writes }, Vec::new());
}

/// What an instruction did to a register that a later one may have to keep its distance from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    /// The vector ALU wrote a scalar register.
    VectorWroteScalar,
    /// The scalar ALU wrote a register.
    ScalarWrote,
    /// Anything wrote a vector register.
    WroteVector,
    /// The transcendental unit wrote a register.
    Transcendental,
    /// The vector ALU wrote a register piece by piece.
    WrotePart,
    /// A store of more than 8 bytes has yet to read its data.
    WideStore,
    /// `s_setreg`. The register means nothing.
    SetHardwareRegister,
    /// A dot product or a move to or from an AGPR wrote a register.
    SlowResult,
    /// A matrix instruction uses a register for this many wait states.
    MatrixOperand(u8),
}

impl Event {
    /// The wait states after which it no longer matters.
    fn reach(self) -> u8 {
        match self {
            Event::MatrixOperand(states) => states,
            Event::VectorWroteScalar => 5,
            Event::ScalarWrote => 4,
            Event::SlowResult => 3,
            Event::WroteVector | Event::WideStore | Event::SetHardwareRegister => 2,
            Event::Transcendental | Event::WrotePart => 1,
        }
    }
}

/// Recent events, each with the least number of wait states since.
type Recent = Vec<((Event, Reg), u8)>;

struct Hazards {
    chip: Chip,
    /// Whether any instruction keeps its distance from [`Event::WroteVector`], which is by far the commonest event.
    minds_vector_writes: bool,
}

impl Tracker for Hazards {
    type State = Recent;

    fn join(state: &mut Recent, other: &Recent) -> bool {
        join_least(state, other)
    }

    fn guard(&self, recent: &mut Recent, lines: &[Line], out: &mut Vec<Guarded>) {
        for (index, line) in lines.iter().enumerate() {
            let inst = &line.inst;
            let shortfalls =
                recent.iter().map(|&((event, reg), age)| self.distance(event, reg, inst).saturating_sub(age));
            let missing = shortfalls.max().unwrap_or(0);
            for done in (0..missing.div_ceil(LONGEST_NOP)).map(|count| count * LONGEST_NOP) {
                out.push(Guarded::Added(Opcode::SNop, ((missing - done).min(LONGEST_NOP) - 1).into()));
            }
            out.push(Guarded::Kept(index));
            recent.retain_mut(|((event, _), age)| {
                *age += missing + 1;
                *age < event.reach()
            });
            self.record(inst, recent);
        }
    }
}

/// The largest of the distances whose conditions hold.
fn longest<const N: usize>(rules: [(bool, u8); N]) -> u8 {
    rules.into_iter().map(|(applies, states)| if applies { states } else { 0 }).max().unwrap_or(0)
}

fn is_matrix(op: Opcode) -> bool {
    matches!(op.kind(), Kind::Matrix(_))
}

fn moves_accumulator(op: Opcode) -> bool {
    matches!(op, Opcode::VAccvgprReadB32 | Opcode::VAccvgprWriteB32)
}

fn swaps_lanes(op: Opcode) -> bool {
    matches!(op, Opcode::VPermlane16SwapB32 | Opcode::VPermlane32SwapB32)
}

/// The wait states that an instruction needs after a write of a vector register that it reads.
fn distance_from_vector_write(chip: Chip, inst: &Inst) -> u8 {
    let op = inst.op;
    let crosses_lanes = inst.encoding == Encoding::Dpp || swaps_lanes(op) || is_matrix(op) || moves_accumulator(op);
    let reads_lane = matches!(op, Opcode::VReadlaneB32 | Opcode::VReadfirstlaneB32);
    longest([(crosses_lanes, 2), (reads_lane && chip.has_feature(Features::FORWARDING_HAZARDS), 1)])
}

impl Hazards {
    fn forwards_late(&self) -> bool {
        self.chip.has_feature(Features::FORWARDING_HAZARDS)
    }

    /// The wait states that must lie between an event and `inst`.
    fn distance(&self, event: Event, reg: Reg, inst: &Inst) -> u8 {
        let (op, format) = (inst.op, inst.op.format());
        if leaves_function(op) {
            return distance_to_other_function(event, reg, op);
        }
        let is_read = || reads(self.chip, inst).iter().any(|read| read.overlaps(reg));
        let is_written = || writes(inst).iter().any(|written| written.overlaps(reg));
        let applies = match event {
            Event::VectorWroteScalar => return self.distance_from_scalar_result(reg, inst),
            Event::ScalarWrote => {
                let loads_from_buffer =
                    format == Format::Smem && op.srcs().first().is_some_and(|base| base.dwords() == 4);
                return longest([
                    (reg == Reg::M0 && format.is_scalar() && op.flags().contains(Flags::READS_M0), 1),
                    (loads_from_buffer && self.chip.family == Family::Gfx6 && is_read(), 4),
                ]);
            }
            Event::WroteVector => return if is_read() { distance_from_vector_write(self.chip, inst) } else { 0 },
            Event::WideStore if format.is_vector_alu() && is_written() => return 1 + u8::from(self.forwards_late()),
            Event::WideStore => false,
            Event::Transcendental => format.is_vector_alu() && !op.flags().contains(Flags::TRANSCENDENTAL) && is_read(),
            Event::WrotePart => format.is_vector_alu() && (is_read() || is_written()),
            Event::SetHardwareRegister => {
                matches!(op, Opcode::SGetregB32 | Opcode::SSetregB32 | Opcode::SSetregImm32B32)
            }
            Event::SlowResult | Event::MatrixOperand(_) => is_read() || is_written(),
        };
        if applies { event.reach() } else { 0 }
    }

    fn distance_from_scalar_result(&self, reg: Reg, inst: &Inst) -> u8 {
        let (op, format) = (inst.op, inst.op.format());
        let names = |operand: &Operand| operand.reg().is_some_and(|named| named.overlaps(reg));
        let is_named = inst.srcs.iter().any(names);
        let (is_exec, is_vcc) = (reg.overlaps(Reg::EXEC), reg.overlaps(Reg::VCC));
        let reads_state = |state| inst.srcs.contains(&Operand::State(state));
        let one_lane = op.flags().contains(Flags::ONE_LANE);
        longest([
            (format.is_vector_memory() && (is_named || is_exec), 5),
            (inst.encoding == Encoding::Dpp && is_exec, 5),
            (is_vcc && reads_state(State::Vccz) || is_exec && reads_state(State::Execz), 5),
            (format == Format::Smem && is_named && self.chip.family == Family::Gfx6, 4),
            (one_lane && inst.srcs.get(1).is_some_and(names), 4),
            (is_vcc && format.is_vector_alu() && op.flags().contains(Flags::READS_VCC), 4),
            (
                is_exec
                    && (is_matrix(op) || moves_accumulator(op) || swaps_lanes(op) || one_lane && self.forwards_late()),
                4,
            ),
            (format.is_vector_alu() && is_named && self.forwards_late(), 2),
        ])
    }

    fn record(&self, inst: &Inst, recent: &mut Recent) {
        let (op, format) = (inst.op, inst.op.format());
        if op == Opcode::SSwappcB64 {
            *recent = vec![((Event::WroteVector, RESULT_VGPRS), 1)];
            return;
        }
        let mut note = |event, reg| {
            join_least(recent, &[((event, reg), 0)]);
        };
        for &reg in &writes(inst) {
            if reg.file != File::Sgpr {
                if self.minds_vector_writes {
                    note(Event::WroteVector, reg);
                }
                self.late_result(inst).into_iter().for_each(|event| note(event, reg));
            } else if format.is_vector_alu() {
                note(Event::VectorWroteScalar, reg);
            } else if format.is_scalar_alu() && (reg == Reg::M0 || self.chip.family == Family::Gfx6) {
                note(Event::ScalarWrote, reg);
            }
        }
        if let Some(data) = stored_data(inst).filter(|data| data.count > 2 && self.chip.family != Family::Gfx6) {
            note(Event::WideStore, data);
        }
        if let Kind::Matrix(shape) = op.kind() {
            let accumulators = [inst.defs[0], inst.srcs[2]].into_iter().filter_map(Operand::reg);
            accumulators.for_each(|reg| note(Event::MatrixOperand(self.matrix_latency(shape)), reg));
        }
        if matches!(op, Opcode::SSetregB32 | Opcode::SSetregImm32B32) {
            note(Event::SetHardwareRegister, Reg::M0);
        }
    }

    /// Why the instruction's vector result comes later than others do, if it does.
    fn late_result(&self, inst: &Inst) -> Option<Event> {
        let (op, mods) = (inst.op, &inst.mods);
        let unified = self.chip.has_feature(Features::UNIFIED_AGPRS);
        let by_halves = op == Opcode::VFmaMixhiF16 || mods.op_sel & 0b1000 != 0 || mods.op_sel_hi & 1 != 0;
        if if unified { op.flags().contains(Flags::DOT) } else { moves_accumulator(op) } {
            Some(Event::SlowResult)
        } else if !self.forwards_late() {
            None
        } else if by_halves || mods.sdwa.dst != Select::Dword {
            Some(Event::WrotePart)
        } else {
            op.flags().contains(Flags::TRANSCENDENTAL).then_some(Event::Transcendental)
        }
    }

    fn matrix_latency(&self, shape: Matrix) -> u8 {
        let passes = if shape.input == Element::F64 { (2 * shape.size).min(16) } else { shape.size / 2 };
        passes + 3 + u8::from(self.chip.has_feature(Features::CDNA4_MATRIX))
    }
}

/// Another function may do anything with the registers that it is handed, but not before the jump and, in a callee,
/// its first wait. The caller answers for a callee's last vector results.
fn distance_to_other_function(event: Event, reg: Reg, jump: Opcode) -> u8 {
    let is_call = jump == Opcode::SSwappcB64;
    let is_handed_over = match event {
        Event::VectorWroteScalar => !reg.overlaps(Reg::VCC) && (is_call || reg.first >= FIRST_PRESERVED_SGPR),
        Event::ScalarWrote | Event::WroteVector => false,
        _ => true,
    };
    if is_handed_over { event.reach().saturating_sub(1 + u8::from(is_call)) } else { 0 }
}
