//! The bits that numbers in the text stand for.

use num_bigint::BigInt;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::{Bits, FloatKind, limits};

/// An integer, cut to its width as LLVM does.
pub(super) fn integer(text: &str, width: u32) -> Option<Bits> {
    if let Ok(small) = text.parse::<i64>() {
        return Some(Bits::from_signed(small.into(), width));
    }
    let value = match text.split_at_checked(3) {
        _ if width == 1 && matches!(text, "true" | "false") => BigInt::from(text == "true"),
        _ if text.len() > limits::INTEGER_BITS as usize => return None,
        Some(("u0x", digits)) => BigInt::parse_bytes(digits.as_bytes(), 16)?,
        // LLVM takes the highest set bit for the sign.
        Some(("s0x", digits)) => match BigInt::parse_bytes(digits.as_bytes(), 16)? {
            value if value.bits() == 0 => value,
            value => &value - (BigInt::from(1) << value.bits()),
        },
        _ => text.parse().ok()?,
    };
    Some(Bits::from_words((value & ((BigInt::from(1) << width) - 1u8)).iter_u64_digits()))
}

/// A float, if its format holds it exactly.
pub(super) fn float(text: &str, kind: FloatKind) -> Option<u64> {
    let own_prefix = match kind {
        FloatKind::Half => text.strip_prefix("0xH"),
        FloatKind::BFloat => text.strip_prefix("0xR"),
        FloatKind::Single | FloatKind::Double => None,
    };
    if let Some(digits) = own_prefix.or(text.strip_prefix("f0x")) {
        return u64::from_str_radix(digits, 16).ok().filter(|bits| bits >> (kind.bits() - 1) <= 1);
    }
    let double = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => text.parse::<f64>().ok().filter(|_| text.contains('.'))?.to_bits(),
    };
    match kind {
        FloatKind::Half => narrow::<Half>(double),
        FloatKind::BFloat => narrow::<BFloat>(double),
        FloatKind::Single => narrow::<Single>(double),
        FloatKind::Double => Some(double),
    }
}

fn narrow<To: Float>(bits: u64) -> Option<u64>
where
    Double: FloatConvert<To>,
{
    let value = Double::from_bits(bits.into());
    if value.is_nan() {
        // A conversion would make a signalling NaN quiet.
        let dropped = Double::PRECISION - To::PRECISION;
        let payload = bits & ((1 << (Double::PRECISION - 1)) - 1);
        let infinity = if value.is_negative() { -To::INFINITY } else { To::INFINITY };
        return (payload.trailing_zeros() as usize >= dropped).then(|| infinity.to_bits() as u64 | payload >> dropped);
    }
    let mut inexact = false;
    let narrowed: To = value.convert(&mut inexact).value;
    (!inexact).then(|| narrowed.to_bits() as u64)
}
