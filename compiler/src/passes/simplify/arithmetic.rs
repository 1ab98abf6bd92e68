//! Rules for integer arithmetic, logic and shifts. Constants end up on the right.

use wavediff_ir::BinaryOp::{self, *};
use wavediff_ir::{CastOp, Constant, Flags, Inst, Intrinsic, Op, Type, Value};

use super::fold::{self, mask};
use super::{Simplifier, is_commutative, is_integer};

impl Simplifier<'_> {
    pub(super) fn simplify_binary(&mut self, value: Value, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        if let Some(poison) = [left, right].into_iter().find(|&it| self.as_constant(it) == Some(&Constant::Poison)) {
            return Some(poison);
        }
        if is_commutative(op) && self.as_constant(left).is_some() && self.as_constant(right).is_none() {
            let swapped = Inst { args: [right, left].into_iter().collect(), ..self.inst(value).clone() };
            return Some(self.emit_inst(swapped));
        }
        let by_constant = self.as_int(right).and_then(|bits| self.with_constant(value, op, left, bits));
        by_constant
            .or_else(|| self.by_known_bits(op, left, right))
            .or_else(|| self.by_shape(op, left, right))
            .or_else(|| is_commutative(op).then(|| self.by_shape(op, right, left))?)
    }

    fn with_constant(&mut self, value: Value, op: BinaryOp, left: Value, bits: u128) -> Option<Value> {
        let ty = self.ty(left);
        let (width, all) = (ty.element_bits(), mask(ty.element_bits()));
        Some(match (op, bits) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv | SDiv, 1) => left,
            (And | Mul, 0) | (URem | SRem, 1) => self.int(ty, 0),
            (And, _) if bits == all => left,
            (Or, _) if bits == all => self.int(ty, all),
            (Shl | LShr | AShr, _) if bits >= width.into() => self.constant(ty, Constant::Poison),
            (Shl | LShr | AShr, _) => return self.shift(op, left, bits as u32),
            (Sub, _) => {
                // Only the least number has no negative, so for any other the sum overflows when the difference does.
                let keeps_nsw = bits != 1 << (width - 1);
                let flags = self.inst(value).flags & if keeps_nsw { Flags::NSW } else { Flags::empty() };
                let negative = self.int(ty, bits.wrapping_neg());
                self.emit_inst(Inst { flags, ..Inst::new(Op::Binary(Add), ty, &[left, negative]) })
            }
            (Mul | SDiv, _) if bits == all => self.negate(left),
            (Mul, _) if bits.is_power_of_two() => self.binary_imm(Shl, left, bits.ilog2().into()),
            (UDiv, _) if bits.is_power_of_two() => self.binary_imm(LShr, left, bits.ilog2().into()),
            (URem, _) if bits.is_power_of_two() => self.binary_imm(And, left, bits - 1),
            _ => return self.merge_constants(op, left, bits),
        })
    }

    fn merge_constants(&mut self, op: BinaryOp, left: Value, bits: u128) -> Option<Value> {
        let ty = self.ty(left);
        if let Some((inner, first)) = self.as_binary_imm(left, op).filter(|_| is_commutative(op)) {
            return Some(self.binary_imm(op, inner, fold::binary(op, first, bits, ty.element_bits())?));
        }
        if op == And
            && let Some(inner) = self.without_effect_on(left, bits)
        {
            return Some(self.binary_imm(And, inner, bits));
        }
        if !self.has_one_use(left) {
            return None;
        }
        let inst = self.inst(left).clone();
        match (op, &inst.op) {
            (Xor, Op::ICmp(predicate)) => Some(self.icmp(predicate.inverse(), inst.args[0], inst.args[1])),
            (Xor, Op::FCmp(predicate)) => Some(self.emit_inst(Inst { op: Op::FCmp(predicate.inverse()), ..inst })),
            (Add, Op::Binary(Sub)) => {
                let sum = self.int(ty, self.as_int(inst.args[0])?.wrapping_add(bits));
                Some(self.binary(Sub, sum, inst.args[1]))
            }
            _ => None,
        }
    }

    /// The operand of `value`, if `value` only changes bits of it that lie outside `demanded`.
    pub(super) fn without_effect_on(&self, value: Value, demanded: u128) -> Option<Value> {
        let inst = self.inst(value);
        let Op::Binary(op) = inst.op else { return None };
        let may_be_set = |operand: Value| !u128::from(self.known(operand).zeros) & demanded != 0;
        match op {
            And => (!self.as_int(inst.args[1])? & demanded == 0).then_some(inst.args[0]),
            Or | Xor => [0, 1].into_iter().find(|&side| !may_be_set(inst.args[1 - side])).map(|side| inst.args[side]),
            Add => (self.as_int(inst.args[1])? & mask(128 - demanded.leading_zeros()) == 0).then_some(inst.args[0]),
            _ => None,
        }
    }

    fn shift(&mut self, op: BinaryOp, left: Value, amount: u32) -> Option<Value> {
        let ty = self.ty(left);
        let (width, all) = (ty.element_bits(), mask(ty.element_bits()));
        let demanded = if op == Shl { all >> amount } else { all << amount & all };
        if let Some(inner) = self.without_effect_on(left, demanded) {
            return Some(self.binary_imm(op, inner, amount.into()));
        }
        let Op::Binary(first_op @ (Shl | LShr | AShr)) = self.inst(left).op else { return None };
        let (inner, first) = self.as_binary_imm(left, first_op).filter(|&(_, first)| first < width.into())?;
        let first = first as u32;
        let keeps_high_bits = !u128::from(self.known(inner).zeros) & all & !(all >> first) == 0;
        Some(match (first_op, op) {
            (AShr, AShr) => self.binary_imm(AShr, inner, (first + amount).min(width - 1).into()),
            (Shl, Shl) | (LShr, LShr) if first + amount >= width => self.int(ty, 0),
            (Shl, Shl) | (LShr, LShr) => self.binary_imm(op, inner, (first + amount).into()),
            (Shl, LShr) if keeps_high_bits && first > amount => self.binary_imm(Shl, inner, (first - amount).into()),
            (Shl, LShr) if keeps_high_bits => self.binary_imm(LShr, inner, (amount - first).into()),
            (Shl, LShr) if first == amount => self.binary_imm(And, inner, all >> amount),
            (LShr | AShr, Shl) if first == amount => self.binary_imm(And, inner, all << amount),
            (Shl, AShr) if first == amount && self.known(inner).sign_copies >= amount => inner,
            (Shl, AShr) if amount >= first => {
                let (extension, narrow) = self.as_cast(inner)?;
                if !matches!(extension, CastOp::ZExt | CastOp::SExt) || self.ty(narrow).element_bits() != width - first
                {
                    return None;
                }
                let extended = self.cast(CastOp::SExt, narrow, ty);
                self.binary_imm(AShr, extended, (amount - first).into())
            }
            _ => return None,
        })
    }

    fn by_known_bits(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let width = Some(self.ty(left).element_bits()).filter(|&width| width <= 64)?;
        let (first, second) = (self.known(left), self.known(right));
        let are_non_negative = first.is_non_negative(width) && second.is_non_negative(width);
        match op {
            And if first.max(width) & !second.ones == 0 => Some(left),
            And if second.max(width) & !first.ones == 0 => Some(right),
            Or | Xor | Add if second.max(width) == 0 => Some(left),
            URem if first.max(width) < second.ones => Some(left),
            AShr if first.sign_copies == width - 1 => Some(left),
            AShr if first.is_non_negative(width) => Some(self.binary(LShr, left, right)),
            SDiv if are_non_negative => Some(self.binary(UDiv, left, right)),
            SRem if are_non_negative => Some(self.binary(URem, left, right)),
            _ => None,
        }
    }

    fn by_shape(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Value> {
        let ty = self.ty(left);
        let beside = |this: &Self, outer: Value, op: BinaryOp, operand: Value| {
            let (first, second) = this.as_binary(outer, op)?;
            (first == operand).then_some(second).or((second == operand).then_some(first))
        };
        match op {
            And | Or if left == right => Some(left),
            Sub | Xor if left == right => Some(self.int(ty, 0)),
            And | Or | Xor if self.negated(left) == Some(right) => Some(self.int(ty, if op == And { 0 } else { !0 })),
            And | Or if beside(self, left, op, right).is_some() => Some(left),
            And | Or if beside(self, left, if op == And { Or } else { And }, right).is_some() => Some(right),
            And | Or => self.merge_comparisons(op == And, left, right),
            Xor => beside(self, left, Xor, right),
            Add => match self.as_binary(right, Sub)? {
                (first, second) if second == left => Some(first),
                (first, second) => (self.as_int(first)? == 0).then(|| self.binary(Sub, left, second)),
            },
            Sub => beside(self, left, Add, right).or_else(|| match self.as_binary(right, Sub)? {
                (first, second) if first == left => Some(second),
                (first, second) => (self.as_int(first)? == 0).then(|| self.binary(Add, left, second)),
            }),
            UDiv | URem => {
                let (one, amount) = self.as_binary(right, Shl)?;
                (self.as_int(one)? == 1).then(|| self.divide_by_power(op, left, right, amount))
            }
            _ => None,
        }
    }

    fn divide_by_power(&mut self, op: BinaryOp, dividend: Value, divisor: Value, exponent: Value) -> Value {
        if op == UDiv {
            return self.binary(LShr, dividend, exponent);
        }
        let low_bits = self.binary_imm(Add, divisor, u128::MAX);
        self.binary(And, dividend, low_bits)
    }

    /// A bit field at a constant place is plain shifts and masks, which the other rules and passes understand.
    pub(super) fn simplify_field(
        &mut self,
        is_signed: bool,
        source: Value,
        offset: Value,
        count: Value,
    ) -> Option<Value> {
        let ty = Some(self.ty(source)).filter(|&ty| ty == Type::I32)?;
        let (offset, count) = (self.as_int(offset)? % 32, self.as_int(count)?);
        if count == 0 {
            return Some(self.int(ty, 0));
        }
        let above = 32u128.checked_sub(offset + count).filter(|_| count < 32)?;
        Some(if is_signed {
            let raised = self.binary_imm(Shl, source, above);
            self.binary_imm(AShr, raised, above + offset)
        } else {
            let lowered = self.binary_imm(LShr, source, offset);
            self.binary_imm(And, lowered, mask(count as u32))
        })
    }

    fn negate(&mut self, value: Value) -> Value {
        let zero = self.int(self.ty(value), 0);
        self.binary(Sub, zero, value)
    }

    /// Whether `value` is `0 - other`.
    pub(super) fn is_negation(&self, value: Value, other: Value) -> bool {
        self.as_binary(value, Sub).is_some_and(|(zero, negated)| negated == other && self.as_int(zero) == Some(0))
    }

    pub(super) fn abs(&mut self, value: Value) -> Value {
        let least_is_poison = self.int(Type::I1, 0);
        self.emit(Op::Intrinsic(Intrinsic::Abs), self.ty(value), &[value, least_is_poison])
    }

    pub(super) fn simplify_intrinsic(&mut self, intrinsic: Intrinsic, left: Value, right: Value) -> Option<Value> {
        use Intrinsic::*;
        let ty = Some(self.ty(left)).filter(|&ty| is_integer(ty))?;
        let width = ty.element_bits();
        let is_at_most = |low: Value, high: Value| width <= 64 && self.known(low).max(width) <= self.known(high).ones;
        match intrinsic {
            Abs => self.known(left).is_non_negative(width).then_some(left),
            SMin | SMax | UMin | UMax if left == right => Some(left),
            SMin | SMax | UMin | UMax if self.as_constant(left).is_some() && self.as_constant(right).is_none() => {
                Some(self.emit(Op::Intrinsic(intrinsic), ty, &[right, left]))
            }
            UMin | UMax if is_at_most(left, right) => Some(if intrinsic == UMin { left } else { right }),
            UMin | UMax if is_at_most(right, left) => Some(if intrinsic == UMin { right } else { left }),
            SMax if self.is_negation(right, left) => Some(self.abs(left)),
            SMax if self.is_negation(left, right) => Some(self.abs(right)),
            _ => None,
        }
    }
}
