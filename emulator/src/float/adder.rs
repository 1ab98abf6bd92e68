//! The adder of float dot products and WMMA from gfx11 on, as others have measured it.
//!
//! It takes a few products and an addend in one step. All are cut off to a common grid and summed, and the sum is rounded
//! to nearest whatever the mode says. An `f64` holds each term and each sum exactly.
//!
//! gfx11 takes two products in a step, and gfx12 four, or eight of 8-bit floats. The model and the captures behind it
//! are those of AMD's rocjitsu simulator. They show a `bf16` sum being truncated, where the manuals round to nearest.

use half::f16;
use wavediff_isa::{Chip, Element, Features};

use super::small::{Codec, power_of_two};
use super::{Float, FloatFormat};

/// The binary places that the grid has below the largest product, and below the addend.
const PRODUCT_PLACES: i32 = 24;
const ADDEND_PLACES: i32 = 26;

/// An element of A or B.
#[derive(Clone, Copy, Default)]
pub(crate) struct Factor {
    pub(crate) value: f64,
    /// The value of its leading bit. A denormal counts as the least normal number, and a zero not at all.
    scale: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Adder {
    codecs: [Codec; 2],
    input: Element,
    /// The format of the addend and the sum.
    output: Element,
    complements: bool,
}

fn leading_bit(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

/// Unlike `f64::max`, this is one instruction on every host.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Rounds down to a multiple of `unit`.
fn cut(value: f64, unit: f64) -> f64 {
    let units = value / unit;
    let whole = units as i64 as f64;
    (whole - f64::from(whole > units)) * unit
}

/// The unit of the grid to which these products are aligned.
fn unit_of(terms: &[[Factor; 2]]) -> f64 {
    terms.iter().fold(power_of_two(-400), |top, [a, b]| larger(top, a.scale * b.scale)) * power_of_two(-PRODUCT_PLACES)
}

impl Adder {
    pub(crate) fn new(inputs: [Element; 2], output: Element, chip: Chip) -> Self {
        let complements = chip.has_feature(Features::ONES_COMPLEMENT_DOT_SUMS);
        Self { codecs: inputs.map(|input| Codec::of(input, chip)), input: inputs[0], output, complements }
    }

    /// The products that a WMMA gives it in each step.
    pub(crate) fn step(self) -> usize {
        if self.complements { 2 } else { 64 / self.input.bits() as usize }
    }

    /// The element of A (0) or of B (1) that has the low bits of `code`.
    #[inline]
    pub(crate) fn factor(self, side: usize, code: u32) -> Factor {
        let (value, least) = (self.codecs[side].decode(code), self.codecs[side].least_normal());
        match value == 0.0 || self.complements && self.input == Element::Bf16 && value.abs() < least {
            true => Factor { value: value * 0.0, scale: 0.0 },
            false => Factor { value, scale: larger(leading_bit(value), least) },
        }
    }

    /// The value of an addend.
    #[inline]
    pub(crate) fn widen(self, bits: u32) -> f32 {
        match self.output {
            Element::F16 => f16::of(bits.into()).to_f32(),
            Element::Bf16 => f32::from_bits(bits << 16),
            _ => f32::from_bits(bits),
        }
    }

    /// One step. The addend and the result are bits of the output format.
    pub(crate) fn add(self, terms: &[[Factor; 2]], addend: u32, clamps_overflow: bool) -> u32 {
        let products: f64 = terms.iter().map(|[a, b]| a.value * b.value).sum();
        let single = self.widen(addend);
        let value = f64::from(if self.complements { single.flushed() } else { single });
        if !(products + value).is_finite() {
            return self.special(terms, products, addend);
        }
        let least = if self.output == Element::F16 { f16::MIN_POSITIVE.wide() } else { f32::MIN_POSITIVE.wide() };
        let total = match self.complements {
            true => self.sum_by_complements(terms, value, least),
            false => self.sum_in_groups(terms, value, least),
        };
        self.narrow(total, clamps_overflow)
    }

    /// Magnitudes are cut off. Each term whose sign is not the addend's, even a zero, comes out one unit too large.
    fn sum_by_complements(self, terms: &[[Factor; 2]], addend: f64, least: f64) -> f64 {
        let least = if self.output == Element::F16 { least } else { 0.0 };
        let unit = larger(unit_of(terms), larger(leading_bit(addend), least) * power_of_two(-ADDEND_PLACES));
        let aligned = |term: f64| match term.is_sign_negative() == addend.is_sign_negative() {
            true => cut(term.abs(), unit),
            false => -cut(term.abs(), unit) - unit,
        };
        let total = terms.iter().fold(aligned(addend), |sum, [a, b]| sum + aligned(a.value * b.value));
        if addend.is_sign_negative() { -total } else { total }
    }

    /// The products in each register are summed on a grid of their own first. Everything is rounded down.
    fn sum_in_groups(self, terms: &[[Factor; 2]], addend: f64, least: f64) -> f64 {
        let unit = larger(unit_of(terms), larger(leading_bit(addend), least) * power_of_two(-ADDEND_PLACES));
        let is_lost = addend.abs() < unit && unit > least;
        let groups = terms.chunks(32 / self.input.bits() as usize).map(|group| {
            let own = unit_of(group);
            cut(group.iter().map(|[a, b]| cut(a.value * b.value, own)).sum(), unit)
        });
        groups.sum::<f64>() + if is_lost { 0.0 } else { cut(addend, unit) }
    }

    /// A sum that rounds to zero is +0. A `bf16` is the upper half of the rounded single.
    fn narrow(self, total: f64, clamps_overflow: bool) -> u32 {
        if self.output == Element::F16 {
            let half = f16::narrow(total);
            let bits = half.bits() as u32 - u32::from(clamps_overflow && half.is_infinite());
            return if half == f16::ZERO { 0 } else { bits };
        }
        // Without denormals, a tiny sum is still rounded to 24 bits before it is found too small.
        let is_flushed = self.complements && ((total * 2.0) as f32).abs() < 2.0 * f32::MIN_POSITIVE;
        let single = if is_flushed { 0.0 } else { total as f32 + 0.0 };
        single.to_bits() >> (32 - self.output.bits())
    }

    /// The result if a term is not finite. A NaN factor gives a NaN with a payload of its own.
    #[cold]
    fn special(self, terms: &[[Factor; 2]], products: f64, addend: u32) -> u32 {
        let (infinity, quiet, of_factor) = match self.output {
            Element::F16 => (FloatFormat::Half.infinity() as u32, 0x200, 0xfe3d),
            Element::Bf16 => (0x7f80, 0x40, 0xfffd),
            _ => (FloatFormat::Single.infinity() as u32, 0x40_0000, 0xffc0_0a3d),
        };
        let (sign, sum) = (1 << (self.output.bits() - 1), products + f64::from(self.widen(addend)));
        let invalid = if self.input.bits() == 8 { of_factor } else { sign | infinity | quiet };
        match () {
            () if terms.as_flattened().iter().any(|factor| factor.value.is_nan()) => of_factor,
            () if products.is_nan() => invalid,
            () if self.widen(addend).is_nan() => addend | quiet,
            () if sum.is_nan() => invalid,
            () if sum < 0.0 => sign | infinity,
            () => infinity,
        }
    }
}
