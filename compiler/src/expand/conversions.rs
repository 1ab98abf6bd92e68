//! Conversions between floats and integers that are wide, saturating, or of a format that the chip lacks.

use wavediff_ir::FloatPredicate::{Oge, Ole, Olt, Ult, Uno};
use wavediff_ir::{CastOp, Inst, IntPredicate, Intrinsic, Op, Type, Value};

use super::expander::{Expander, calls, two_to};

pub(super) fn integer_to_float(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let (value, signed) = (inst.args[0], matches!(inst.op, Op::Cast(CastOp::SiToFp)));
    let width = e.width(value);
    // A narrow format is reached through `float`. An integer that `float` rounds is beyond the range of `half`, but for
    // `bfloat` it must go through `double` or be cut to what `float` holds exactly.
    let (through, kept_bits) = match inst.ty {
        Type::F64 => (Type::F64, 64),
        Type::BF16 if (25..=32).contains(&width) => (Type::F64, 64),
        Type::BF16 => (Type::F32, 24),
        _ => (Type::F32, 32),
    };
    let float = if width <= 32.min(kept_bits) {
        e.int_to_float(value, through, signed)
    } else if width <= kept_bits {
        let value = e.resize(value, 64, signed);
        let high = e.lshr(value, 32);
        let [high, low] = [high, value].map(|half| e.resize(half, 32, false));
        let (high, low) = (e.int_to_float(high, Type::F64, signed), e.int_to_float(low, Type::F64, false));
        let high = e.ldexp(high, 32);
        e.fadd(high, low)
    } else if signed {
        let magnitude = e.call_defined(Intrinsic::Abs, value);
        let float = round_magnitude(e, magnitude, through, kept_bits);
        let (is_negative, negated) = (e.icmp(IntPredicate::Slt, value, 0), e.fneg(float));
        e.select(is_negative, negated, float)
    } else {
        round_magnitude(e, value, through, kept_bits)
    };
    e.convert(float, inst.ty)
}

/// Converts the leading `kept_bits`, with the lowest set if any later bit is, and scales the result.
fn round_magnitude(e: &mut Expander<'_>, value: Value, to: Type, kept_bits: u32) -> Value {
    let width = e.width(value).next_multiple_of(32);
    let (value, dropped_bits) = (e.resize(value, width, false), width - kept_bits);
    let high = e.lshr(value, kept_bits);
    let high = e.resize(high, dropped_bits, false);
    let zeros = e.call_defined(Intrinsic::Ctlz, high);
    let shift = e.resize(zeros, width, false);
    let normalized = e.shl(value, shift);

    let kept = e.lshr(normalized, dropped_bits);
    let (kept, dropped) = (e.resize(kept, kept_bits, false), e.resize(normalized, dropped_bits, false));
    let sticky = e.call_with(Intrinsic::UMin, dropped, 1);
    let sticky = e.resize(sticky, kept_bits, false);
    let kept = e.or(kept, sticky);

    let float = e.int_to_float(kept, to, false);
    let (most, zeros) = (e.constant(Type::I32, dropped_bits), e.resize(zeros, 32, false));
    let exponent = e.sub(most, zeros);
    e.ldexp(float, exponent)
}

pub(super) fn float_to_integer(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let (from, width, signed) =
        (e.ty(inst.args[0]), inst.ty.element_bits(), matches!(inst.op, Op::Cast(CastOp::FpToSi)));
    let value = at_least_single(e, inst.args[0]);
    let integer = match width {
        ..=32 => e.float_to_int(value, inst.ty, signed),
        _ if from == Type::F16 => e.float_to_int(value, Type::I32, signed),
        33..=64 if signed => to_signed_64(e, value),
        33..=64 => to_unsigned_64(e, value),
        _ => to_wide(e, value, width, signed),
    };
    e.resize(integer, width, signed)
}

fn at_least_single(e: &mut Expander<'_>, value: Value) -> Value {
    if e.width(value) == 16 { e.convert(value, Type::F32) } else { value }
}

fn to_unsigned_64(e: &mut Expander<'_>, value: Value) -> Value {
    let scaled = e.fmul(value, two_to(-32));
    let high = e.float_to_int(scaled, Type::I32, false);
    let whole = e.int_to_float(high, e.ty(value), false);
    add_low_word(e, value, whole, high)
}

/// The low word of a negative number can need all 32 bits, so this works in `double`.
fn to_signed_64(e: &mut Expander<'_>, value: Value) -> Value {
    let value = e.call(Intrinsic::Trunc, &[value]);
    let value = e.convert(value, Type::F64);
    let scaled = e.fmul(value, two_to(-32));
    let whole = e.call(Intrinsic::Floor, &[scaled]);
    let high = e.float_to_int(whole, Type::I32, true);
    add_low_word(e, value, whole, high)
}

/// `value` as an `i64`, given its high word both as a float and as an integer.
fn add_low_word(e: &mut Expander<'_>, value: Value, whole: Value, high: Value) -> Value {
    let rest = e.fma(whole, -two_to(32), value);
    let low = e.float_to_int(rest, Type::I32, false);
    let [high, low] = [high, low].map(|word| e.resize(word, 64, false));
    let high = e.shl(high, 32);
    e.or(high, low)
}

/// Scales the magnitude down to 64 bits, which loses nothing, and shifts the integer back up.
fn to_wide(e: &mut Expander<'_>, value: Value, width: u32, signed: bool) -> Value {
    let exponent = e.exponent(value);
    let excess = e.sub(exponent, 64);
    let excess = e.call_with(Intrinsic::SMax, excess, 0);
    let (magnitude, down) = (e.fabs(value), e.negate(excess));
    let scaled = e.ldexp(magnitude, down);
    let integer = to_unsigned_64(e, scaled);
    let [integer, excess] = [integer, excess].map(|part| e.resize(part, width, false));
    let magnitude = e.shl(integer, excess);
    if !signed {
        return magnitude;
    }
    let is_negative = e.fcmp(Olt, value, 0.0);
    let sign = e.resize(is_negative, width, true);
    e.apply_sign(magnitude, sign)
}

pub(super) fn saturate(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let (ty, signed) = (inst.ty, calls(inst, &[Intrinsic::FpToSiSat]));
    let value = at_least_single(e, inst.args[0]);
    let limit = match ty.element_bits() - u32::from(signed) {
        bits @ ..1024 => two_to(bits as i32),
        _ => f64::INFINITY,
    };
    let inside = e.float_to_int(value, ty, signed);
    let is_high = e.fcmp(Oge, value, limit);
    if !signed {
        let (capped, is_low_or_nan) = (e.select(is_high, -1, inside), e.fcmp(Ult, value, 0.0));
        return e.select(is_low_or_nan, 0, capped);
    }
    let (least, greatest) = (e.signed_limit(ty, true), e.signed_limit(ty, false));
    let (is_low, is_nan) = (e.fcmp(Ole, value, -limit), e.fcmp(Uno, value, value));
    let capped = e.select(is_high, greatest, inside);
    let clamped = e.select(is_low, least, capped);
    e.select(is_nan, 0, clamped)
}
