//! The code of a code object, decoded once.
//!
//! Executable sections are cut into routines at the edges of function symbols. A routine is decoded when first
//! entered. Bytes that are no valid instruction become steps that stop the wave that reaches them.

use std::sync::OnceLock;

use arrayvec::ArrayVec;
use wavediff_isa::{
    Conversion, File, Flags, Format, Inst, Kind, Matrix, Opcode, Reg, Setting, Target, Wmma, decode, validate,
};

use crate::fast_path::{Op, Stretch, mark_stretches};
use crate::register_filter::RegisterFilter;
use crate::scalar::{Arithmetic, Control};
use crate::segment::{Segment, Symbol};
use crate::stop::Stop;
use crate::vector::{self, Dual, Uniform, Vector};
use crate::wave::{Counts, Position, Wave};
use crate::{Rule, Site, access, rules};

/// What running an instruction takes. A tag of its own is quicker to branch on than one hidden in a field.
#[repr(u8)]
#[expect(clippy::large_enum_variant, reason = "most steps are vector ones, and a box would slow each of them")]
pub(crate) enum Action {
    Scalar(Arithmetic),
    Control(Control),
    Vector(Vector),
    Dual(Box<Dual>),
    Uniform(Box<Uniform>),
    /// It does nothing here. It helps the hardware to go faster, or only the rules about hazards look at it.
    Hint,
    CrossLane(fn(&mut Wave, &Inst)),
    Matrix(Matrix),
    Wmma(Wmma),
    Convert(Conversion),
    /// A move whose registers depend on M0.
    Relative,
    ScalarMemory,
    VectorMemory,
    /// Follows a routine's last instruction.
    End,
    Stop(Stop),
}

impl Action {
    /// The action of a valid instruction, if the emulator has it.
    #[inline(always)]
    pub(crate) fn of(inst: &Inst, target: Target) -> Option<Self> {
        let op = inst.op;
        if let Some(handler) = vector::cross_lane::handler(op) {
            return Some(Self::CrossLane(handler));
        }
        match (op.format(), op.kind()) {
            _ if crate::scalar::indexing::is_relative(op) => Some(Self::Relative),
            _ if is_hint(op) => Some(Self::Hint),
            _ if Uniform::has(op) => Uniform::of(inst, target).map(|uniform| Self::Uniform(uniform.into())),
            (Format::Vopd, _) => Dual::of(inst, target).map(|dual| Self::Dual(dual.into())),
            (_, Kind::Wmma(shape)) => Some(Self::Wmma(shape)),
            (_, Kind::Matrix(matrix)) => Some(Self::Matrix(matrix)),
            (Format::Vop3, Kind::Convert(conversion)) => Some(Self::Convert(conversion)),
            (Format::Smem, _) => Some(Self::ScalarMemory),
            (format, _) if format.is_vector_alu() => Vector::of(inst, target).map(Self::Vector),
            (format, _) if format.is_scalar() => {
                Control::of(inst, target.chip).map(Self::Control).or_else(|| Arithmetic::of(inst).map(Self::Scalar))
            }
            _ => access::is_supported(op).then_some(Self::VectorMemory),
        }
    }
}

fn is_hint(op: Opcode) -> bool {
    use Opcode::*;
    matches!(op, SNop | VNop | SDelayAlu | SClause | SWaitcntDepctr | VPipeflush | SInstPrefetch | SSetprio)
}

pub(crate) struct Step {
    pub(crate) action: Action,
    /// The registers that must exist for it.
    pub(crate) registers: Counts,
    /// Some path reaches an instruction that needs more wait states after this one.
    pub(crate) hazardous: bool,
    pub(crate) stretch: Stretch,
    /// For a branch that stays in the routine, the step that it goes to.
    pub(crate) target: Option<usize>,
    pub(crate) address: u64,
    pub(crate) inst: Inst,
    /// The registers that it names or implies, except EXEC and the old value of a result.
    pub(crate) reads: ArrayVec<Reg, 6>,
    pub(crate) writes: ArrayVec<Reg, 3>,
    /// `writes`, and both lists together.
    pub(crate) written: RegisterFilter,
    pub(crate) touched: RegisterFilter,
}

impl Step {
    #[inline(always)]
    pub(crate) fn new(address: u64, inst: Inst, action: Action, target: Target) -> Self {
        let flags = inst.op.flags_on(target.chip);
        let (mut reads, mut writes) = (ArrayVec::new(), ArrayVec::new());
        match inst.dual_parts() {
            Some(parts) => reads.extend(parts.iter().flat_map(|part| &part.srcs).filter_map(|src| src.reg())),
            None => inst.srcs.iter().filter_map(|src| src.reg()).for_each(|reg| reads.push(reg)),
        }
        inst.defs.iter().filter_map(|def| def.reg()).for_each(|reg| writes.push(reg));
        if flags.intersects(Flags::READS_VCC | Flags::READS_M0 | Flags::WRITES_EXEC) {
            let implied = |flag, reg| flags.contains(flag).then_some(reg);
            reads.extend(implied(Flags::READS_VCC, target.vcc()).into_iter().chain(implied(Flags::READS_M0, Reg::M0)));
            writes.extend(implied(Flags::WRITES_EXEC, target.exec()));
        }
        let mut registers = Counts::default();
        for reg in reads.iter().chain(&writes) {
            let (count, limit) = match reg.file {
                File::Sgpr => (&mut registers.sgprs, target.sgprs),
                File::Vgpr => (&mut registers.vgprs, target.vgprs),
                File::Agpr => (&mut registers.agprs, target.agprs),
            };
            *count = (*count).max(if reg.first < limit { reg.numbers().end as u16 } else { 0 });
        }
        let written = RegisterFilter::of(writes.iter().copied());
        Self {
            written,
            touched: written | RegisterFilter::of(reads.iter().copied()),
            action,
            registers,
            hazardous: false,
            stretch: Stretch::default(),
            target: None,
            address,
            inst,
            reads,
            writes,
        }
    }

    /// A step that is no instruction, and touches nothing.
    fn marker(address: u64, action: Action, target: Target) -> Self {
        Self::new(address, Inst::new(Opcode::SNop, &[], &[]), action, target)
    }

    /// Decodes the start of `bytes` into the next step, and gives the length.
    fn decode(address: u64, bytes: &[u8], target: Target, steps: &mut Vec<Self>) -> usize {
        let (inst, length) = match decode(target, bytes) {
            Ok(decoded) => decoded,
            Err(error) => {
                let word = bytes.iter().take(4).rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
                steps.push(Self::marker(address, Action::Stop(Stop::Undecodable(word, error)), target));
                return wavediff_isa::instruction_len(target, bytes);
            }
        };
        if let Err(invalid) = validate(target, &inst) {
            let stop = Stop::Fault { rule: Rule::IllegalInstruction, detail: invalid.to_string(), lane: None };
            steps.push(Self { inst, ..Self::marker(address, Action::Stop(stop), target) });
            return length;
        }
        // A step is large, and so is put together in place.
        let step = steps.push_mut(Self::new(address, inst, Action::End, target));
        step.action =
            Action::of(&step.inst, target).unwrap_or_else(|| Action::Stop(Stop::Unsupported("this opcode".into())));
        length
    }

    /// Where a branch or `s_call_b64` goes.
    pub(crate) fn branch_address(&self) -> u64 {
        self.address.wrapping_add_signed(4 + 4 * i64::from(self.inst.mods.simm16 as i16))
    }
}

pub(crate) struct Routine {
    pub(crate) name: String,
    start: u64,
    code: Vec<u8>,
    target: Target,
    decoded: OnceLock<(Vec<Step>, Vec<Op>)>,
}

impl Routine {
    /// The instructions, then [`Action::End`].
    pub(crate) fn steps(&self) -> &[Step] {
        &self.decoded().0
    }

    /// The steps, and the operations by which the fast path runs them.
    pub(crate) fn decoded(&self) -> &(Vec<Step>, Vec<Op>) {
        self.decoded.get_or_init(|| {
            let (mut steps, mut offset) = (Vec::with_capacity(self.code.len() / 4 + 1), 0);
            while offset < self.code.len() {
                offset += Step::decode(self.start + offset as u64, &self.code[offset..], self.target, &mut steps);
            }
            steps.push(Step::marker(self.start + offset as u64, Action::End, self.target));
            for index in 0..steps.len() {
                if matches!(steps[index].inst.op.kind(), Kind::Branch(_)) {
                    steps[index].target = index_of(&steps, steps[index].branch_address());
                }
            }
            if self.target.xnack == Setting::On {
                rules::mark_unreplayable(&mut steps, self.target.chip);
            }
            rules::mark_hazards(&mut steps, self.target);
            let ops = mark_stretches(&mut steps);
            (steps, ops)
        })
    }

    pub(crate) fn instructions(&self) -> &[Step] {
        &self.steps()[..self.steps().len() - 1]
    }

    /// Describes a step. The end is described by the instruction before it.
    pub(crate) fn site(&self, step: usize) -> Site {
        let step = &self.steps()[step.min(self.instructions().len() - 1)];
        let instruction = step.inst.display(self.target).to_string();
        Site { function: self.name.clone(), offset: step.address - self.start, address: step.address, instruction }
    }
}

fn index_of(steps: &[Step], address: u64) -> Option<usize> {
    steps.binary_search_by_key(&address, |step| step.address).ok()
}

pub(crate) struct Program {
    pub(crate) target: Target,
    /// Not empty and disjoint, by rising address.
    routines: Vec<Routine>,
}

impl Program {
    pub(crate) fn new(target: Target, segments: &[Segment], mut functions: Vec<(Symbol, String)>) -> Self {
        functions.retain(|(symbol, _)| symbol.bytes != 0);
        functions.sort_by_key(|(symbol, _)| symbol.address);
        let mut routines = Vec::new();
        for segment in segments.iter().filter(|segment| segment.executable) {
            let (base, end) = (segment.region.start, segment.region.start + segment.data.len() as u64);
            let mut done = base;
            let mut cut = |at: u64, name: &str| {
                let at = at.min(end);
                if at > done {
                    let code = segment.data[(done - base) as usize..(at - base) as usize].to_vec();
                    let (name, decoded) = (name.to_owned(), OnceLock::new());
                    routines.push(Routine { name, start: done, code, target, decoded });
                    done = at;
                }
            };
            let first = functions.partition_point(|(symbol, _)| symbol.address < base);
            for (symbol, name) in functions[first..].iter().take_while(|(symbol, _)| symbol.address < end) {
                cut(symbol.address, "unnamed code");
                cut(symbol.address.saturating_add(symbol.bytes), name);
            }
            cut(end, "unnamed code");
        }
        Self { target, routines }
    }

    pub(crate) fn routine(&self, position: Position) -> &Routine {
        &self.routines[position.routine]
    }

    /// The instruction that starts at `address`.
    pub(crate) fn find(&self, address: u64) -> Option<Position> {
        let routine = self.routines.partition_point(|routine| routine.start <= address).checked_sub(1)?;
        Some(Position { routine, step: index_of(self.routines[routine].instructions(), address)? })
    }
}
