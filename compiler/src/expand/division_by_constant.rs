//! Division by a constant, as shifts or as a multiplication by its scaled reciprocal.

use wavediff_ir::{BinaryOp, IntPredicate, Op, Value};

use super::division::Division;
use super::expander::Expander;

/// Divides by a positive power of two, of any width. `None` for any other divisor.
pub(super) fn by_shift(e: &mut Expander<'_>, division: Division, is_exact: bool) -> Option<Value> {
    let Division { dividend, divisor, signed, wants_remainder, .. } = division;
    let (last, below) = e.builder.function.as_constant(divisor)?.splat_bits()?.words().split_last()?;
    let (shift, width) = (64 * below.len() as u32 + last.trailing_zeros(), e.width(dividend));
    if !last.is_power_of_two() || below.iter().any(|&word| word != 0) || signed && shift == width - 1 {
        return None;
    }
    Some(match (signed && shift > 0, wants_remainder) {
        (false, false) => e.lshr(dividend, shift),
        (false, true) => {
            let mask = e.sub(divisor, 1);
            e.and(dividend, mask)
        }
        (true, false) if is_exact => e.ashr(dividend, shift),
        (true, _) => {
            // A negative dividend is raised by the divisor less one, so that the shift rounds towards zero.
            let sign = if shift == 1 { dividend } else { e.ashr(dividend, width - 1) };
            let bias = e.lshr(sign, width - shift);
            let biased = e.add(dividend, bias);
            if wants_remainder {
                let mask = e.negate(divisor);
                let multiple = e.and(biased, mask);
                e.sub(dividend, multiple)
            } else {
                e.ashr(biased, shift)
            }
        }
    })
}

/// Divides without sign by a power of two that is shifted left. `None` for any other division.
pub(super) fn by_variable_shift(e: &mut Expander<'_>, division: Division) -> Option<Value> {
    let function = &e.builder.function;
    let divisor = &function[division.divisor];
    if division.signed || !matches!(divisor.op, Op::Binary(BinaryOp::Shl)) {
        return None;
    }
    let (base, amount) = (function.as_u64(divisor.args[0]).filter(|base| base.is_power_of_two())?, divisor.args[1]);
    Some(if division.wants_remainder {
        let mask = e.sub(division.divisor, 1);
        e.and(division.dividend, mask)
    } else {
        let amount = e.add(amount, base.ilog2());
        e.lshr(division.dividend, amount)
    })
}

/// Divides 32 or 64 bits by `divisor`, which is neither zero nor a positive power of two.
pub(super) fn by_multiplication(e: &mut Expander<'_>, division: Division, divisor: i128) -> Value {
    let quotient = if division.signed {
        let quotient = signed_quotient(e, division, divisor.unsigned_abs());
        if divisor < 0 { e.negate(quotient) } else { quotient }
    } else {
        unsigned_quotient(e, division.dividend, division.dividend_bits, divisor.unsigned_abs())
    };
    division.finish(e, quotient)
}

/// The least shift, with its multiplier of at most `width` bits, for which `x * multiplier >> (width + shift)` is
/// `x / divisor` for every `x` below 2 to the power of `bits`.
fn find_multiplier(divisor: u128, bits: u32, width: u32) -> Option<(i128, u32)> {
    (0..=divisor.ilog2()).find_map(|shift| {
        let scale = 1u128 << (width + shift);
        let multiplier = scale / divisor + 1;
        let excess = multiplier * divisor - scale;
        (excess <= scale >> bits && multiplier >> width == 0).then_some((multiplier as i128, shift))
    })
}

fn unsigned_quotient(e: &mut Expander<'_>, dividend: Value, bits: u32, divisor: u128) -> Value {
    let width = e.width(dividend);
    if 2 * divisor >= 1 << bits {
        let fits = e.icmp(IntPredicate::Uge, dividend, divisor as i128);
        return e.resize(fits, width, false);
    }
    if let Some((multiplier, shift)) = find_multiplier(divisor, bits, width) {
        let high = e.multiply_high(dividend, multiplier, false);
        return e.lshr(high, shift);
    }
    let twos = divisor.trailing_zeros();
    if twos > 0 {
        let shifted = e.lshr(dividend, twos);
        return unsigned_quotient(e, shifted, bits - twos, divisor >> twos);
    }
    // The multiplier has one bit too many. That bit adds the dividend, and the sum is halved so that it fits.
    let shift = divisor.ilog2();
    let multiplier = (((2 << shift) - divisor) << width) / divisor + 1;
    let high = e.multiply_high(dividend, multiplier as i128, false);
    let difference = e.sub(dividend, high);
    let half = e.lshr(difference, 1);
    let mean = e.add(half, high);
    e.lshr(mean, shift)
}

fn signed_quotient(e: &mut Expander<'_>, division: Division, magnitude: u128) -> Value {
    let (dividend, width) = (division.dividend, e.width(division.dividend));
    if magnitude == 1 {
        return dividend;
    }
    let (multiplier, shift) = find_multiplier(magnitude, division.dividend_bits, width)
        .expect("a signed dividend has a bit to spare, so a multiplier fits");
    let mut high = e.multiply_high(dividend, multiplier, true);
    if multiplier >> (width - 1) != 0 {
        // Read as signed, the multiplier was too small by 2 to the power of the width.
        high = e.add(high, dividend);
    }
    let (floor, is_negative) = (e.ashr(high, shift), e.lshr(dividend, width - 1));
    e.add(floor, is_negative)
}
