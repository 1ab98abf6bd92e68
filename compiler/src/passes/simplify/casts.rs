//! Rules for conversions.

use wavediff_ir::CastOp::{self, *};
use wavediff_ir::{BinaryOp, Op, Type, Value};

use super::fold::mask;
use super::{Simplifier, is_integer};

impl Simplifier<'_> {
    pub(super) fn simplify_cast(&mut self, op: CastOp, source: Value, to: Type) -> Option<Value> {
        let from = self.ty(source);
        if from == to {
            return Some(source);
        }
        if let Some((first, origin)) = self.as_cast(source)
            && let Some(merged) = self.merge_casts(first, op, origin, from, to)
        {
            return Some(merged);
        }
        match op {
            SExt if self.known(source).is_non_negative(from.element_bits()) => Some(self.cast(ZExt, source, to)),
            Trunc if is_integer(from) => self.truncate(source, to),
            _ => None,
        }
    }

    /// Two conversions in a row, from `origin` by way of `middle`.
    fn merge_casts(&mut self, first: CastOp, second: CastOp, origin: Value, middle: Type, to: Type) -> Option<Value> {
        let is_round_trip = self.ty(origin) == to && is_integer(to);
        let lost_bits = || to.element_bits() - middle.element_bits();
        Some(match (first, second) {
            (Bitcast, Bitcast) | (Trunc, Trunc) | (ZExt, ZExt | SExt) | (SExt, SExt) => self.cast(first, origin, to),
            (ZExt | SExt, Trunc) => self.resize(first, origin, to),
            (Trunc, ZExt) if is_round_trip => self.binary_imm(BinaryOp::And, origin, mask(middle.element_bits())),
            (Trunc, SExt) if is_round_trip && self.known(origin).sign_copies >= lost_bits() => origin,
            _ => return None,
        })
    }

    fn truncate(&mut self, source: Value, to: Type) -> Option<Value> {
        if let Some(inner) = self.without_effect_on(source, mask(to.element_bits())) {
            return Some(self.cast(Trunc, inner, to));
        }
        let inst = self.inst(source);
        let (&Op::Binary(op), &[left, right]) = (&inst.op, &inst.args[..]) else { return None };
        let ignores_high_bits = match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => true,
            BinaryOp::Shl => self.as_int(right).is_some_and(|amount| amount < to.element_bits().into()),
            _ => false,
        };
        // Fewer words mean fewer instructions; fewer bits in a word do not.
        let saves_words = to.element_bits().div_ceil(32) < inst.ty.element_bits().div_ceil(32);
        (ignores_high_bits && saves_words && self.has_one_use(source) && self.depth <= 3).then(|| {
            let (left, right) = (self.cast(Trunc, left, to), self.cast(Trunc, right, to));
            self.binary(op, left, right)
        })
    }
}
