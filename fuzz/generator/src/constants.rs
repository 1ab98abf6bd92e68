//! Constants, most of them at some boundary.

use wavediff_ir::{Bits, Constant, FloatKind, Scalar, Type, Value};

use crate::Dice;
use crate::body::Body;

/// A number whose low `bits` bits are set; all of them from 128 on.
pub(crate) fn low_bits(bits: u32) -> i128 {
    (-1i128).checked_shl(bits).map_or(-1, |high| !high)
}

pub(crate) fn integer(dice: &mut Dice, width: u32) -> i128 {
    let (any_bit, top) = (dice.below(width.min(128)), width.min(128) - 1);
    let bit = dice.pick(&[any_bit, any_bit, top, top, 7, 8, 15, 16, 23, 24, 31, 32]).min(top);
    match dice.below(13) {
        0 => dice.pick(&[0, 1, -1]),
        1 | 2 => dice.between(1, 16).into(),
        // The hardware has inline constants from -16 to 64.
        3 => dice.pick(&[-17, -16, -2, 63, 64, 65]),
        4 => 1 << bit,
        5 => low_bits(bit),
        6 => !low_bits(bit),
        7 => low_bits(dice.between(1, width)) << bit,
        8 => i128::from_le_bytes(std::array::from_fn(|_| dice.pick(&[0, 0, 0xff, 0xff, 0x80, 0x7f]))),
        9 => (dice.word() as i16).into(),
        // An operation on a wide constant is split into halves, and a packed one reads both.
        10 if width >= 16 => {
            let half = width.min(128) / 2;
            let [low, high] =
                [(); 2].map(|()| if dice.percent(50) { dice.pick(&[0, -1]) } else { integer(dice, half) });
            high << half | low & low_bits(half)
        }
        _ => i128::from(dice.word()) << 64 | i128::from(dice.word()),
    }
}

/// The bits of a float's fraction, and the bias of its exponent.
fn layout(kind: FloatKind) -> (u32, i32) {
    match kind {
        FloatKind::Half => (10, 15),
        FloatKind::BFloat => (7, 127),
        FloatKind::Single => (23, 127),
        FloatKind::Double => (52, 1023),
    }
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

/// A number of moderate size that is not zero.
pub(crate) fn ordinary_float(dice: &mut Dice, kind: FloatKind) -> i128 {
    let fraction = layout(kind).0;
    let digits = dice.pick(&[0, 0, 2, fraction]);
    let sign = if dice.percent(35) { sign_bit(kind) } else { 0 };
    let exponent = dice.pick(&[-8, -3, -1, -1, 0, 0, 0, 1, 1, 2, 7, 12]);
    sign | power_of_two(kind, exponent) | (i128::from(dice.word()) & low_bits(digits)) << (fraction - digits)
}

fn float(dice: &mut Dice, kind: FloatKind) -> i128 {
    let least_normal = least_normal(kind);
    let edges = [0, 0, 0, 1, least_normal - 1, least_normal, infinity(kind) - 1, infinity(kind), quiet_nan(kind)];
    match dice.percent(30) {
        true => dice.pick(&edges) | dice.pick(&[0, sign_bit(kind)]),
        false => ordinary_float(dice, kind),
    }
}

/// A scalar or vector whose elements come from `element`.
fn elementwise(dice: &mut Dice, ty: Type, mut element: impl FnMut(&mut Dice) -> i128) -> Constant {
    let mut scalar = |dice: &mut Dice| Constant::Bits(Bits::from_signed(element(dice), ty.element_bits()));
    match ty {
        Type::Vector(_, length) if dice.percent(50) => Constant::Members(vec![scalar(dice); length as usize].into()),
        Type::Vector(_, length) => Constant::Members((0..length).map(|_| scalar(dice)).collect()),
        _ => scalar(dice),
    }
}

pub(crate) fn any(dice: &mut Dice, ty: Type) -> Constant {
    match (ty, ty.element()) {
        (Type::Aggregate(ty), _) => Constant::Members(ty.members().map(|(member, _)| any(dice, member)).collect()),
        (_, Some(Scalar::Float(kind))) => elementwise(dice, ty, |dice| float(dice, kind)),
        _ => elementwise(dice, ty, |dice| integer(dice, ty.element_bits())),
    }
}

impl Body<'_> {
    pub(crate) fn constant(&mut self, ty: Type) -> Value {
        let constant = any(self.dice, ty);
        self.function.constant(ty, constant)
    }

    /// A scalar or vector whose elements come from `element`.
    pub(crate) fn constant_from(&mut self, ty: Type, element: impl FnMut(&mut Dice) -> i128) -> Value {
        let constant = elementwise(self.dice, ty, element);
        self.function.constant(ty, constant)
    }

    /// Poison or `undef`.
    pub(crate) fn junk(&mut self, ty: Type) -> Value {
        self.function.constant(ty, if self.dice.percent(75) { Constant::Poison } else { Constant::Undef })
    }
}
