//! Constants, most of them at some boundary.

use wavediff_ir::{Bits, Constant, FloatKind, Scalar, Type, Value};

use crate::Rng;
use crate::body::Body;

/// A number whose low `bits` bits are set; all of them from 128 on.
pub(crate) fn low_bits(bits: u32) -> i128 {
    (-1i128).checked_shl(bits).map_or(-1, |high| !high)
}

pub(crate) fn integer(rng: &mut Rng, width: u32) -> i128 {
    let (any_bit, top) = (rng.below(width.min(128)), width.min(128) - 1);
    let bit = rng.pick(&[any_bit, any_bit, top, top, 7, 8, 15, 16, 23, 24, 31, 32]).min(top);
    match rng.below(13) {
        0 => rng.pick(&[0, 1, -1]),
        1 | 2 => rng.between(1, 16).into(),
        // The hardware has inline constants from -16 to 64.
        3 => rng.pick(&[-17, -16, -2, 63, 64, 65]),
        4 => 1 << bit,
        5 => low_bits(bit),
        6 => !low_bits(bit),
        7 => low_bits(rng.between(1, width)) << bit,
        8 => i128::from_le_bytes(std::array::from_fn(|_| rng.pick(&[0, 0, 0xff, 0xff, 0x80, 0x7f]))),
        9 => (rng.word() as i16).into(),
        // An operation on a wide constant is split into halves, and a packed one reads both.
        10 if width >= 16 => {
            let half = width.min(128) / 2;
            let [low, high] = [(); 2].map(|()| if rng.percent(50) { rng.pick(&[0, -1]) } else { integer(rng, half) });
            high << half | low & low_bits(half)
        }
        _ => i128::from(rng.word()) << 64 | i128::from(rng.word()),
    }
}

/// The bits of a float's fraction, and the bias of its exponent.
fn layout(kind: FloatKind) -> (u32, i32) {
    (kind.fraction_bits(), (1 << (kind.exponent_bits() - 1)) - 1)
}

/// The bits of two to a power, which is infinity if that is too large and zero if it is not normal.
pub(crate) fn power_of_two(kind: FloatKind, exponent: i32) -> i128 {
    let (fraction, bias) = layout(kind);
    i128::from((exponent + bias).clamp(0, 2 * bias + 1)) << fraction
}

pub(crate) fn infinity(kind: FloatKind) -> i128 {
    power_of_two(kind, i16::MAX.into())
}

pub(crate) fn quiet_nan(kind: FloatKind) -> i128 {
    infinity(kind) | 1 << (layout(kind).0 - 1)
}

pub(crate) fn least_normal(kind: FloatKind) -> i128 {
    1 << layout(kind).0
}

pub(crate) fn sign_bit(kind: FloatKind) -> i128 {
    1 << (kind.bits() - 1)
}

/// The bits of the float nearest to a number, which must be zero or normal in that format.
pub(crate) fn nearest_float(kind: FloatKind, number: f64) -> i128 {
    let sign = if number.is_sign_negative() { sign_bit(kind) } else { 0 };
    if number == 0.0 {
        return sign;
    }
    let ((fraction, bias), (wide_fraction, wide_bias)) = (layout(kind), layout(FloatKind::Double));
    let rebiased = i128::from(number.abs().to_bits()) + (i128::from(bias - wide_bias) << wide_fraction);
    let dropped = wide_fraction - fraction;
    sign | (rebiased + (1 << dropped >> 1)) >> dropped
}

/// A number of moderate size that is not zero.
pub(crate) fn ordinary_float(rng: &mut Rng, kind: FloatKind) -> i128 {
    let fraction = layout(kind).0;
    let digits = rng.pick(&[0, 0, 2, fraction]);
    let sign = if rng.percent(35) { sign_bit(kind) } else { 0 };
    let exponent = rng.pick(&[-8, -3, -1, -1, 0, 0, 0, 1, 1, 2, 7, 12]);
    sign | power_of_two(kind, exponent) | (i128::from(rng.word()) & low_bits(digits)) << (fraction - digits)
}

fn float(rng: &mut Rng, kind: FloatKind) -> i128 {
    let least_normal = least_normal(kind);
    let edges = [0, 0, 0, 1, least_normal - 1, least_normal, infinity(kind) - 1, infinity(kind), quiet_nan(kind)];
    match rng.percent(30) {
        true => rng.pick(&edges) | rng.pick(&[0, sign_bit(kind)]),
        false => ordinary_float(rng, kind),
    }
}

/// A scalar or vector whose elements come from `element`.
fn elementwise(rng: &mut Rng, ty: Type, mut element: impl FnMut(&mut Rng) -> i128) -> Constant {
    let mut scalar = |rng: &mut Rng| Constant::Bits(Bits::from_signed(element(rng), ty.element_bits()));
    match ty {
        Type::Vector(_, length) if rng.percent(50) => Constant::Members(vec![scalar(rng); length as usize].into()),
        Type::Vector(_, length) => Constant::Members((0..length).map(|_| scalar(rng)).collect()),
        _ => scalar(rng),
    }
}

pub(crate) fn any(rng: &mut Rng, ty: Type) -> Constant {
    match (ty, ty.element()) {
        (Type::Aggregate(ty), _) => Constant::Members(ty.members().map(|(member, _)| any(rng, member)).collect()),
        (_, Some(Scalar::Float(kind))) => elementwise(rng, ty, |rng| float(rng, kind)),
        _ => elementwise(rng, ty, |rng| integer(rng, ty.element_bits())),
    }
}

impl Body<'_> {
    pub(crate) fn constant(&mut self, ty: Type) -> Value {
        let constant = any(self.rng, ty);
        self.function.constant(ty, constant)
    }

    /// A scalar or vector whose elements come from `element`.
    pub(crate) fn constant_from(&mut self, ty: Type, element: impl FnMut(&mut Rng) -> i128) -> Value {
        let constant = elementwise(self.rng, ty, element);
        self.function.constant(ty, constant)
    }

    /// Poison or `undef`.
    pub(crate) fn junk(&mut self, ty: Type) -> Value {
        self.function.constant(ty, if self.rng.percent(75) { Constant::Poison } else { Constant::Undef })
    }
}
