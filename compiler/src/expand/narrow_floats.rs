//! `half` and `bfloat` through wider formats.
//!
//! `float` has more than twice their precision, so rounding a sum, product, quotient or root twice does no harm.
//! A fused multiply-add and a conversion from `double` need more care.

use wavediff_ir::FloatPredicate::{Oeq, Ogt, One, Uno};
use wavediff_ir::{Inst, IntPredicate, Intrinsic, Op, Type, Value};

use super::expander::{Expander, two_to};

/// Does the same operation in `float`.
pub(super) fn promote(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let narrow = e.ty(inst.args[0]);
    let args = inst.args.iter().map(|&arg| if e.ty(arg) == narrow { e.convert(arg, Type::F32) } else { arg }).collect();
    if inst.ty != narrow {
        return e.emit(Inst { args, ..inst.clone() });
    }
    let result = e.emit(Inst { args, ty: Type::F32, ..inst.clone() });
    if narrow == Type::BF16 && keeps_precision(&inst.op) {
        let bits = e.bits_of(result);
        return high_half(e, bits);
    }
    e.convert(result, narrow)
}

/// Whether the result never has more significant bits than an operand.
fn keeps_precision(op: &Op) -> bool {
    use Intrinsic::*;
    matches!(op, Op::Intrinsic(Canonicalize | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum))
        || matches!(op, Op::Intrinsic(Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven))
}

fn high_half(e: &mut Expander<'_>, bits: Value) -> Value {
    let high = e.lshr(bits, 16);
    let high = e.resize(high, 16, false);
    e.bitcast(high, Type::BF16)
}

/// Canonicalizes a `half` in a flushing mode. Chips that only convert halves keep their denormals in any mode.
pub(super) fn flush_half(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let quiet = promote(e, inst);
    let bits = e.bits_of(quiet);
    let (exponent, sign) = (e.and(bits, 0x7c00), e.and(bits, 0x8000));
    let is_tiny = e.icmp(IntPredicate::Eq, exponent, 0);
    let flushed = e.select(is_tiny, sign, bits);
    e.bitcast(flushed, Type::F16)
}

pub(super) fn extend(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let single = if e.ty(inst.args[0]) == Type::BF16 {
        let bits = e.bits_of(inst.args[0]);
        let bits = e.resize(bits, 32, false);
        let bits = e.shl(bits, 16);
        e.bitcast(bits, Type::F32)
    } else {
        e.convert(inst.args[0], Type::F32)
    };
    e.convert(single, inst.ty)
}

pub(super) fn truncate_to_bfloat(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let value = inst.args[0];
    let bits = e.bits_of(value);
    let high = e.lshr(bits, 16);
    let is_odd = e.and(high, 1);
    let rounded = e.add(bits, is_odd);
    let rounded = e.add(rounded, 0x7fff);
    let is_nan = e.fcmp(Uno, value, value);
    let result = e.select(is_nan, 0x7fc0_0000, rounded);
    high_half(e, result)
}

/// Of the two `float`s around an inexact value, this takes the odd one, which no later rounding mistakes for a tie.
pub(super) fn truncate_double(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let value = inst.args[0];
    let nearest = e.convert(value, Type::F32);
    let back = e.convert(nearest, Type::F64);
    let magnitudes = [back, value].map(|value| e.fabs(value));
    let flags = [e.fcmp(Ogt, magnitudes[0], magnitudes[1]), e.fcmp(One, back, value)];
    let [is_beyond, is_inexact] = flags.map(|flag| e.resize(flag, 32, false));
    let bits = e.bits_of(nearest);
    let towards_zero = e.sub(bits, is_beyond);
    let odd = e.or(towards_zero, is_inexact);
    let odd = e.bitcast(odd, Type::F32);
    e.convert(odd, inst.ty)
}

pub(super) fn multiply_then_add(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let product = e.fmul(inst.args[0], inst.args[1]);
    e.fadd(product, inst.args[2])
}

pub(super) fn fma(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let [left, right, addend] = [0, 1, 2].map(|index| e.convert(inst.args[index], Type::F64));
    let mut sum = e.fma(left, right, addend);
    if inst.ty == Type::BF16 {
        // An addend that vanishes even in `double` still breaks a tie, so the sum moves a little its way.
        let product = e.fmul(left, right);
        let (has_vanished, direction) = (e.fcmp(Oeq, sum, product), e.fmul(product, addend));
        let has_direction = e.fcmp(One, direction, 0.0);
        let moves = e.and(has_vanished, has_direction);
        let step = e.constant(Type::F64, two_to(-40));
        let step = e.call(Intrinsic::CopySign, &[step, direction]);
        let factor = e.fadd(step, 1.0);
        let moved = e.fmul(sum, factor);
        sum = e.select(moves, moved, sum);
    }
    e.convert(sum, inst.ty)
}

/// One step of refinement brings the quotient closer than any quotient of halves comes to a tie without being one.
pub(super) fn divide_halves(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let [dividend, divisor] = [0, 1].map(|index| e.convert(inst.args[index], Type::F32));
    let reciprocal = e.call(Intrinsic::Rcp, &[divisor]);
    let rough = e.fmul(dividend, reciprocal);
    let residual = e.fnma(divisor, rough, dividend);
    let refined = e.fma(residual, reciprocal, rough);
    // Zeros and infinities are right already, and leave a residual of zero or NaN.
    let is_inexact = e.fcmp(One, residual, 0.0);
    let quotient = e.select(is_inexact, refined, rough);
    e.convert(quotient, Type::F16)
}
