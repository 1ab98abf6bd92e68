//! Invented integers and floats. Each is a pure function of a seed, a stream and an index, so memory can be filled in
//! any order and both sides see the same.

use std::sync::Arc;

use wavediff_ir::{FloatKind, Scalar, ValueAttributes};

use super::profile::Profile;
use super::rng::InputRng;
use crate::bits::{mask, sign_extend};

/// The kind of values in one run, from the wildest to the tamest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distribution {
    /// Edge values, the program's constants and random bits.
    Mixed,
    /// The same without 0 and -1, which make divisions undefined.
    NonZero,
    /// Random bits, which seldom collide as indices.
    Random,
    /// Close to the program's constants or their negations, which cancel the offsets that it adds.
    Constants,
    /// From 1 to 64, distinct in neighbouring lanes.
    Small,
    /// Small multiples of 16, which serve as byte offsets and addresses.
    Aligned,
    /// From 0 to 3.
    Tiny,
    Ones,
    Zeros,
}

impl Distribution {
    pub fn tamer(self) -> Option<Self> {
        use Distribution::*;
        [NonZero, Random, Constants, Small, Aligned, Tiny, Ones, Zeros].get(self as usize).copied()
    }
}

/// The source of one run's values.
#[derive(Clone, Debug)]
pub struct Values {
    pub seed: u64,
    pub(crate) distribution: Distribution,
    pub(crate) profile: Arc<Profile>,
}

impl Values {
    /// Element `index` of a stream. Elements of one `theme`, in whatever stream, sometimes all come from a few extreme
    /// values, so that `INT_MIN` meets `-1` and a value meets its like.
    #[inline(always)]
    pub(crate) fn draw(&self, stream: u64, index: u64, theme: u64, ty: Scalar, limits: &ValueAttributes) -> u128 {
        let (rng, theme) =
            (&mut InputRng::new(&[self.seed ^ stream.rotate_left(32), index]), InputRng::new(&[!self.seed, theme]));
        let width = ty.bits().min(128);
        let value = match (self.distribution, ty) {
            (Distribution::Mixed, _) if limits.excluded_float_classes == 0 => self.wild(rng, theme, ty),
            (Distribution::Mixed | Distribution::NonZero, _) => {
                self.limited(rng, theme, ty, limits.excluded_float_classes)
            }
            (Distribution::Random | Distribution::Constants, Scalar::Float(kind)) => {
                FloatFormat::of(kind).moderate(rng)
            }
            (Distribution::Random, _) => rng.wide(),
            (Distribution::Constants, _) => {
                let constant = if self.profile.constants.is_empty() { 0 } else { rng.pick(&self.profile.constants).1 };
                rng.pick(&[constant, constant.wrapping_neg()]).wrapping_add(rng.pick(&[0, 0, 1, 2]))
            }
            (_, Scalar::Float(kind)) => FloatFormat::of(kind).whole(self.tame(rng, stream, index)),
            _ => self.tame(rng, stream, index).into(),
        };
        if limits.ranges.is_empty() { value & mask(width) } else { within_ranges(value & mask(width), width, limits) }
    }

    /// A wild value, but none that the distribution or the `excluded` classes of floats rule out.
    #[inline(never)]
    fn limited(&self, rng: &mut InputRng, theme: InputRng, ty: Scalar, excluded: u16) -> u128 {
        if let Scalar::Float(kind) = ty {
            let allowed = |bits: &u128| excluded == 0 || FloatFormat::of(kind).class(*bits) & excluded == 0;
            return (0..16)
                .map(|_| self.wild(rng, theme.clone(), ty))
                .find(allowed)
                .unwrap_or(FloatFormat::of(kind).whole(1));
        }
        let ones = mask(ty.bits().min(128));
        match self.wild(rng, theme, ty) & ones {
            value if self.distribution == Distribution::NonZero && ones > 1 && (value == 0 || value == ones) => {
                rng.wide() & !2 | 1
            }
            value => value,
        }
    }

    fn tame(&self, rng: &mut InputRng, stream: u64, index: u64) -> u64 {
        let shuffled = || {
            let mut rng = InputRng::new(&[self.seed, stream]);
            (rng.word() | 1).wrapping_mul(index).wrapping_add(rng.word()) % 64
        };
        match self.distribution {
            Distribution::Small => 1 + shuffled(),
            Distribution::Aligned => 16 * (1 + shuffled()),
            Distribution::Tiny => rng.below(4),
            distribution => (distribution == Distribution::Ones).into(),
        }
    }

    #[inline(always)]
    fn wild(&self, rng: &mut InputRng, mut theme: InputRng, ty: Scalar) -> u128 {
        let shared = &mut theme;
        let width = ty.bits().min(128);
        match (shared.below(8), ty) {
            (0, Scalar::Float(kind)) => FloatFormat::of(kind).extreme(rng),
            (0, _) => rng.pick(&[1 << (width - 1), 1 << (width - 1), u128::MAX, u128::MAX, 0, 1, mask(width - 1)]),
            (1, Scalar::Float(kind)) => self.float(shared, kind) ^ rng.pick(&[0, 0, 1 << (width - 1), 1]),
            (1, _) => {
                let value = self.integer(shared, width);
                rng.pick(&[value, value, !value, value.wrapping_neg(), value.wrapping_add(1), u128::MAX])
            }
            (_, Scalar::Float(kind)) => self.float(rng, kind),
            _ => self.integer(rng, width),
        }
    }

    #[inline(always)]
    fn integer(&self, rng: &mut InputRng, width: u32) -> u128 {
        match rng.below(16) {
            0..=2 => boundary(rng, width),
            3 | 4 => rng.below(u64::from(width) + 2).into(),
            5 => rng.below(4).into(),
            6 => u128::from(rng.below(20)).wrapping_neg(),
            7 | 8 => self.near_constant(rng, width),
            9 => {
                let (value, length) = (rng.wide(), 1 + rng.below(width.into()) as u32);
                rng.pick(&[value & mask(length), sign_extend(value, length)])
            }
            10 | 11 if width > 8 => self.fields(rng, width),
            12 if self.profile.has_floats => match width {
                16 => self.float(rng, FloatKind::Half),
                64 => self.float(rng, FloatKind::Double),
                _ => self.float(rng, FloatKind::Single),
            },
            _ => rng.wide(),
        }
    }

    /// Programs unpack fields from words, so each field gets an edge value of its own.
    #[inline(never)]
    fn fields(&self, rng: &mut InputRng, width: u32) -> u128 {
        let field = rng.pick(&[8, 16, 32, 64].map(|field: u32| field.min(width.next_power_of_two() / 2)));
        (0..width).step_by(field as usize).fold(0, |word, low| word | (self.integer(rng, field) & mask(field)) << low)
    }

    fn near_constant(&self, rng: &mut InputRng, width: u32) -> u128 {
        if self.profile.constants.is_empty() {
            return boundary(rng, width);
        }
        let constant = rng.pick(&self.profile.constants).1;
        match rng.below(8) {
            0 => constant.wrapping_add(1),
            1 => constant.wrapping_sub(1),
            2 => rng.pick(&[!constant, constant.wrapping_neg()]),
            // The constant may be a shift amount.
            3 if constant < width.into() => boundary(rng, width - constant as u32) << constant,
            _ => constant,
        }
    }

    fn float(&self, rng: &mut InputRng, kind: FloatKind) -> u128 {
        let format = FloatFormat::of(kind);
        let sign = u128::from(rng.below(2)) << (kind.bits() - 1);
        match rng.below(16) {
            0 | 1 => format.extreme(rng),
            2 | 3 => sign | format.boundary(rng),
            4 | 5 => sign | format.whole(rng.below(20)),
            6 => sign | (format.whole(2 * rng.below(10) + 1) - (1 << format.fraction_bits)),
            7 | 8 if !self.profile.constants.is_empty() => match rng.pick(&self.profile.constants) {
                (ty, bits) if ty == Scalar::Float(kind) => {
                    rng.pick(&[bits, bits, bits ^ sign, bits + 1, bits.wrapping_sub(1)])
                }
                _ => format.moderate(rng),
            },
            9 | 10 => rng.wide() & mask(kind.bits()),
            _ => format.moderate(rng),
        }
    }
}

/// A value at or beside a power of two, most often one where a width ends.
#[inline(always)]
fn boundary(rng: &mut InputRng, width: u32) -> u128 {
    let any = rng.below(width.into()) as u32;
    let power =
        1u128 << rng.pick(&[any, any, width - 1, width - 1, 0, 7, 8, 15, 16, 23, 24, 31, 32, 63]).min(width - 1);
    rng.pick(&[power, power, power - 1, power - 1, power + 1, power.wrapping_neg(), power.wrapping_neg(), !power])
}

pub(super) fn within_ranges(value: u128, width: u32, limits: &ValueAttributes) -> u128 {
    let ranges = limits.ranges.iter().filter_map(|range| {
        let start = range.start.to_u128()?;
        Some((start, range.end.to_u128()?.wrapping_sub(start) & mask(width))).filter(|&(_, length)| length > 0)
    });
    if ranges.clone().any(|(start, length)| value.wrapping_sub(start) & mask(width) < length) {
        return value;
    }
    ranges.map(|(start, length)| start.wrapping_add(value % length) & mask(width)).next().unwrap_or(value)
}

/// The fields of a floating-point format.
#[derive(Clone, Copy)]
pub struct FloatFormat {
    exponent_bits: u32,
    fraction_bits: u32,
}

impl FloatFormat {
    pub(crate) fn of(kind: FloatKind) -> Self {
        Self { exponent_bits: kind.exponent_bits(), fraction_bits: kind.fraction_bits() }
    }

    fn infinity(self) -> u128 {
        mask(self.exponent_bits) << self.fraction_bits
    }

    fn sign(self) -> u128 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    pub(crate) fn quiet_bit(self) -> u128 {
        1 << (self.fraction_bits - 1)
    }

    pub(crate) fn quiet_nan(self) -> u128 {
        self.infinity() | self.quiet_bit()
    }

    /// The bits of its significand.
    pub(crate) fn precision(self) -> u32 {
        self.fraction_bits + 1
    }

    /// The normal number with this sign and exponent, and the low bits of `fraction`.
    pub(crate) fn compose(self, is_negative: bool, exponent: i32, fraction: u128) -> u128 {
        (if is_negative { self.sign() } else { 0 }) | self.power(exponent) | fraction & mask(self.fraction_bits)
    }

    pub(crate) fn is_nan(self, bits: u128) -> bool {
        bits & (self.sign() - 1) > self.infinity()
    }

    /// Two to a power, clamped to the normal numbers.
    fn power(self, exponent: i32) -> u128 {
        let bias = mask(self.exponent_bits - 1) as i32;
        ((exponent + bias).clamp(1, 2 * bias) as u128) << self.fraction_bits
    }

    /// A small whole number, truncated if it has too many bits.
    fn whole(self, value: u64) -> u128 {
        let Some(exponent) = value.checked_ilog2() else { return 0 };
        self.power(exponent as i32) | u128::from(value) << self.fraction_bits >> exponent & mask(self.fraction_bits)
    }

    fn moderate(self, rng: &mut InputRng) -> u128 {
        self.power(rng.below(14) as i32 - 6) | rng.wide() & (self.sign() | mask(self.fraction_bits))
    }

    fn extreme(self, rng: &mut InputRng) -> u128 {
        let (infinity, nan) = (self.infinity(), self.infinity() | self.quiet_bit());
        rng.pick(&[0, 0, 0, infinity, infinity, nan, nan, infinity | 1, self.whole(1), 1]) | rng.wide() & self.sign()
    }

    /// A value at or beside the end of the denormals, of an integer type or of a format.
    fn boundary(self, rng: &mut InputRng) -> u128 {
        let exponents = [-2000, -149, -126, -24, -14, -1, 0, 7, 8, 15, 16, 23, 24, 31, 32, 52, 63, 64, 127, 128];
        let (power, denormal) = (self.power(rng.pick(&exponents)), rng.wide() & mask(self.fraction_bits));
        rng.pick(&[power, power, power - 1, power + 1, power | self.quiet_bit(), denormal, self.infinity() - 1])
    }

    /// The bit of `llvm.is.fpclass` that a value has.
    fn class(self, bits: u128) -> u16 {
        if self.is_nan(bits) {
            return if bits & self.quiet_bit() == 0 { 1 } else { 2 };
        }
        let magnitude = bits & (self.sign() - 1);
        let rank = [1, 1 << self.fraction_bits, self.infinity()].iter().filter(|&&least| magnitude >= least).count();
        1 << if bits & self.sign() == 0 { 6 + rank } else { 5 - rank }
    }
}

#[cfg(test)]
mod tests {
    use wavediff_ir::ValueRange;

    use super::*;

    fn drawn(distribution: Distribution, ty: Scalar, limits: &ValueAttributes) -> Vec<u128> {
        let profile = Profile { constants: vec![(Scalar::Int(32), 123_456)], ..Profile::default() };
        let values = Values { seed: 1, distribution, profile: Arc::new(profile) };
        (0..2048).map(|index| values.draw(0, index, index / 4, ty, limits)).collect()
    }

    #[test]
    fn edge_values_come_alone_and_in_pairs() {
        let words = drawn(Distribution::Mixed, Scalar::Int(32), &ValueAttributes::default());
        assert!(words.chunks(2).any(|pair| pair == [0x8000_0000, 0xffff_ffff]));
        assert!([0, 0xff, 0x8000, 123_455, 123_456].iter().all(|edge| words.contains(edge)));
        let floats = drawn(Distribution::Mixed, Scalar::Float(FloatKind::Single), &ValueAttributes::default());
        assert!([0x8000_0000, 0x7f80_0000, 0x7fc0_0000, 1, 0x3f00_0000].iter().all(|edge| floats.contains(edge)));
    }

    #[test]
    fn stated_limits_hold() {
        let (mut ranged, mut finite) = (ValueAttributes::default(), ValueAttributes::default());
        ranged.ranges = vec![ValueRange { start: 250u64.into(), end: 3u64.into() }];
        let bytes = drawn(Distribution::Mixed, Scalar::Int(8), &ranged);
        assert!(bytes.iter().all(|byte| !(3..250).contains(byte)));
        finite.excluded_float_classes = 0b10_0000_0111;
        let floats = drawn(Distribution::Mixed, Scalar::Float(FloatKind::Single), &finite);
        assert!(floats.iter().all(|&bits| f32::from_bits(bits as u32).is_finite()));
    }

    #[test]
    fn small_floats_are_whole_numbers() {
        let floats = drawn(Distribution::Small, Scalar::Float(FloatKind::Single), &ValueAttributes::default());
        assert_eq!(floats[..64].iter().map(|&bits| f32::from_bits(bits as u32)).sum::<f32>(), 64.0 * 65.0 / 2.0);
    }
}
