//! Turns steps into [operations](Op).

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::Range;

use arrayvec::ArrayVec;
use wavediff_isa::{Condition, Format, Inst, Kind, Opcode, Reg, Type};

use super::loops::later_round;
use super::op::{Dword, Op, OpKind};
use crate::program::{Action, Step};
use crate::rows::{INLINE_BROADCAST, INLINE_BROADCASTS, STAGED, constant_row};
use crate::vector::{Adjustment, Origin, Plain, Vector};
use crate::wave::Scalar;

/// The operations of a routine so far.
pub(super) struct Lowering {
    ops: Vec<Op>,
    /// If not, every step is left to its action.
    runs_inline: bool,
    /// The row that the accumulator holds after them.
    held: u16,
    /// The scalars that the rows from [`INLINE_BROADCAST`] are for.
    broadcasts: ArrayVec<Dword, INLINE_BROADCASTS>,
}

impl Lowering {
    pub(super) fn new(steps: usize, runs_inline: bool) -> Self {
        Self { ops: Vec::with_capacity(steps), runs_inline, held: 0, broadcasts: ArrayVec::new() }
    }

    pub(super) fn len(&self) -> u32 {
        self.ops.len() as u32
    }

    pub(super) fn finish(mut self) -> Vec<Op> {
        self.ops.iter_mut().for_each(|op| op.code = op.kind.code(op.reloads));
        self.ops
    }

    /// Adds the operations of a step in a stretch.
    pub(super) fn add(&mut self, index: u32, step: &Step) {
        match &step.action {
            Action::Hint => {}
            Action::Vector(vector) => self.add_vector(index, None, vector),
            Action::Dual(dual) if dual.is_separable() => {
                [false, true].into_iter().for_each(|part| self.add_vector(index, Some(part), dual.part(part)));
            }
            Action::Scalar(_) if self.runs_inline => {
                self.ops.push(scalar(self.blank(index, None), &step.inst).unwrap_or(self.blank(index, None)))
            }
            _ => self.ops.push(self.blank(index, None)),
        }
    }

    /// Adds the round that a loop of one stretch repeats, and gives where it starts and ends.
    pub(super) fn add_later_rounds(&mut self, first_round: Range<u32>, steps: &[Step]) -> [u32; 2] {
        let (start, ops) = (self.len(), &self.ops[first_round.start as usize..first_round.end as usize]);
        self.ops.extend(later_round(ops, steps, self.runs_inline));
        [start, self.len()]
    }

    /// The operation that leaves a step to its action.
    fn blank(&self, step: u32, part: Option<bool>) -> Op {
        Op {
            kind: OpKind::Step,
            reloads: false,
            code: 0,
            repeats_on: false,
            counter: 0,
            stride: 0,
            inverts: false,
            target: 0,
            rows: [self.held, 0, 0, 0],
            mask_in: 0,
            mask_out: None,
            scalars: Default::default(),
            adjustment: Adjustment::default(),
            step,
            part,
        }
    }

    fn add_vector(&mut self, step: u32, part: Option<bool>, vector: &Vector) {
        let (blank, before) = (self.blank(step, part), self.ops.len());
        let op =
            vector.plain().filter(|_| self.runs_inline).and_then(|plain| self.vector(blank, &plain)).unwrap_or_else(
                || {
                    self.ops.truncate(before);
                    self.held = blank.rows[0];
                    blank
                },
            );
        self.ops.push(op);
    }

    /// The inline form of a vector instruction, if it has one. What its sources need is added.
    fn vector(&mut self, blank: Op, plain: &Plain) -> Option<Op> {
        let mut op = vector_kind(blank, plain.op)?;
        op.target = plain.result.map_or(Some(0), |row| u8::try_from(row).ok())?;
        op.mask_out = plain.mask.map(|sgpr| sgpr as u8);
        if plain.mask.is_some_and(|sgpr| sgpr >= Reg::EXEC.first.into()) {
            return None;
        }
        let mut rows = ArrayVec::<u16, 4>::new();
        if self.broadcasts.remaining_capacity() < rows.capacity() {
            self.broadcasts.clear();
        }
        for &(origin, adjustment, dwords) in &plain.sources {
            if let Origin::Mask(Scalar::Dword(sgpr) | Scalar::Pair(sgpr)) = origin {
                op.mask_in = sgpr as u8;
                continue;
            }
            for index in 0..dwords {
                let row = match origin {
                    Origin::Row(row) => (row + index) as u16,
                    Origin::Uniform(scalar) => self.broadcast(blank, dword(scalar, index)?),
                    Origin::Mask(_) | Origin::LanesBelow => return None,
                };
                rows.push(adjustment.map_or(row, |adjustment| self.adjust(blank, row, adjustment, rows.len())));
            }
        }
        op.rows[..rows.len()].copy_from_slice(&rows);
        if is_reversed(plain.op) {
            op.rows.swap(0, 1);
        }
        if op.rows[0] != self.held
            && let Some(slot) = (1..rows.len()).find(|&slot| op.rows[slot] == self.held)
            && let Some(kind) = with_first(op.kind, slot)
        {
            op.rows.swap(0, slot);
            (op.kind, op.inverts) = (kind, op.inverts != (kind == OpKind::Select));
        }
        op.reloads = !self.holds(op.rows[0]);
        self.held = if plain.result.is_some() { op.target.into() } else { op.rows[0] };
        Some(op)
    }

    /// A broadcast may have overwritten its row since the accumulator was loaded from it.
    fn holds(&self, row: u16) -> bool {
        row == self.held && !(INLINE_BROADCAST..STAGED).contains(&row.into())
    }

    /// The row that has the source in `slot` once it is adjusted.
    fn adjust(&mut self, blank: Op, row: u16, adjustment: Adjustment, slot: usize) -> u16 {
        let (reloads, staged) = (!self.holds(row), (STAGED + 2 * slot) as u16);
        self.ops.push(Op { kind: OpKind::Adjust, reloads, rows: [row, staged, 0, 0], adjustment, ..blank });
        self.held = staged;
        staged
    }

    /// The row that has `value` in every lane.
    fn broadcast(&mut self, blank: Op, value: Dword) -> u16 {
        if let Some(row) = constant_row(value.flip).filter(|_| value.sgpr().is_none()) {
            return row as u16;
        }
        let slot = self.broadcasts.iter().position(|&known| known == value).unwrap_or_else(|| {
            self.broadcasts.push(value);
            self.broadcasts.len() - 1
        });
        let row = (INLINE_BROADCAST + slot) as u16;
        self.ops.push(Op { kind: OpKind::Broadcast, rows: [self.held, row, 0, 0], scalars: [value; 2], ..blank });
        row
    }
}

/// One dword of a scalar, unless it is hardware state.
fn dword(scalar: Scalar, index: usize) -> Option<Dword> {
    match scalar {
        Scalar::Dword(_) if index > 0 => Some(Dword::constant(0)),
        Scalar::Dword(first) | Scalar::Pair(first) => Some(Dword::of_sgpr(first + index)),
        Scalar::Constant(bits) => Some(Dword::constant((bits >> (32 * index)) as u32)),
        Scalar::State(_) => None,
    }
}

/// A compare of dwords as `Less`, `Greater` or `Equal`, whether it is inverted, and the sign bit if it is signed.
fn comparison(condition: Condition, ty: Type) -> Option<(OpKind, bool, u32)> {
    let (kind, inverts) = match [Less, Equal, Greater].map(|order| condition.holds(Some(order))) {
        [less, equal, greater] if less == equal && equal == greater => return None,
        [less, equal, greater] if less == greater => (OpKind::Equal, !equal),
        [less, equal, greater] if equal == greater => (OpKind::Less, !less),
        [_, _, greater] => (OpKind::Greater, !greater),
    };
    matches!(ty, Type::B32 | Type::I32).then(|| (kind, inverts, u32::from(ty.is_signed()) << 31))
}

/// The inline form of a scalar instruction, if it has one.
fn scalar(blank: Op, inst: &Inst) -> Option<Op> {
    let source = |index: usize| dword(Scalar::of(*inst.srcs.get(index)?, inst.op.srcs()[index]), 0);
    if let (Format::Sopc, Kind::Compare { condition, ty, .. }) = (inst.op.format(), inst.op.kind()) {
        let (kind, inverts, sign) = comparison(condition, ty)?;
        let [x, y] = [source(0)?, source(1)?].map(|it| it.flipped(sign));
        let scalars = if kind == OpKind::Greater { [y, x] } else { [x, y] };
        let kind = if kind == OpKind::Equal { OpKind::ScalarEqual } else { OpKind::ScalarLess };
        return Some(Op { kind, inverts, scalars, ..blank });
    }
    let kind = match inst.op {
        Opcode::SMovB32 => OpKind::ScalarMove,
        Opcode::SAddI32 => OpKind::ScalarAddSigned,
        Opcode::SAddU32 => OpKind::ScalarAddUnsigned,
        Opcode::SAddcU32 => OpKind::ScalarAddWithCarry,
        _ => return None,
    };
    // A write of VCC or EXEC has more effects.
    let target = inst.defs.first()?.reg().filter(|reg| reg.first < Reg::VCC.first)?.first as u8;
    Some(Op { kind, target, scalars: [source(0)?, source(inst.srcs.len() - 1)?], ..blank })
}

fn vector_kind(blank: Op, op: Opcode) -> Option<Op> {
    use Opcode::*;
    let kind = match op {
        VMovB32 => OpKind::Move,
        VAddU32 => OpKind::Add,
        VSubU32 | VSubrevU32 => OpKind::Sub,
        VMulLoU32 => OpKind::Mul,
        VAndB32 => OpKind::And,
        VOrB32 => OpKind::Or,
        VXorB32 => OpKind::Xor,
        VLshlrevB32 => OpKind::ShiftLeft,
        VLshrrevB32 => OpKind::ShiftRight,
        VAshrrevI32 => OpKind::ShiftRightSigned,
        VAdd3U32 => OpKind::Add3,
        VXadU32 => OpKind::XorAdd,
        VLshlAddU32 => OpKind::ShiftAdd,
        VLshlOrB32 => OpKind::ShiftOr,
        VAndOrB32 => OpKind::AndOr,
        VMadU64U32 => OpKind::MulAddWide,
        VAddCoU32 => OpKind::AddCarryOut,
        VAddcCoU32 => OpKind::AddCarryInOut,
        VCndmaskB32 => OpKind::Select,
        VAddF32 => OpKind::FloatAdd,
        VSubF32 | VSubrevF32 => OpKind::FloatSub,
        VMulF32 => OpKind::FloatMul,
        VFmaF32 | VFmacF32 | VFmaakF32 | VFmamkF32 => OpKind::FloatMulAdd,
        _ => {
            let Kind::Compare { condition, ty, .. } = op.kind() else { return None };
            let (kind, inverts, sign) = comparison(condition, ty)?;
            // The host's vector unit compares signed numbers.
            return Some(Op { kind, inverts, scalars: [Dword::constant(sign ^ 1 << 31); 2], ..blank });
        }
    };
    Some(Op { kind, ..blank })
}

fn is_reversed(op: Opcode) -> bool {
    use Opcode::*;
    matches!(op, VSubrevU32 | VSubrevF32 | VLshlrevB32 | VLshrrevB32 | VAshrrevI32)
}

/// The kind that computes the same once the source in `slot` has changed places with the first.
fn with_first(kind: OpKind, slot: usize) -> Option<OpKind> {
    use OpKind::*;
    match (kind, slot) {
        (Add | Mul | And | Or | Xor | Add3 | FloatAdd | FloatMul | Equal | Select, _) => Some(kind),
        (XorAdd | AndOr | MulAddWide | AddCarryOut | AddCarryInOut | FloatMulAdd, 1) => Some(kind),
        (Sub, _) => Some(SubFrom),
        (FloatSub, _) => Some(FloatSubFrom),
        (Less, _) => Some(Greater),
        (Greater, _) => Some(Less),
        (FloatMulAdd, _) => Some(FloatAddProduct),
        _ => None,
    }
}
