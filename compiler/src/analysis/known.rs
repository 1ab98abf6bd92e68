//! What is known about one integer, and how operations carry it.

/// A word with its low `bits` bits set.
pub(super) fn low_mask(bits: u32) -> u64 {
    u64::MAX.checked_shr(64u32.saturating_sub(bits)).unwrap_or(0)
}

/// What holds for an integer of at most 64 bits, or for each element of a vector of them, unless it is poison.
///
/// The default says nothing, and is all that is known of the bits of any other type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Known {
    /// The bits that are zero. None is set above the type's width.
    pub zeros: u64,
    /// The bits that are one.
    pub ones: u64,
    /// How many bits below the sign bit equal it.
    pub sign_copies: u32,
    /// Whether no part of the value is poison or `undef`. This holds for values of any type.
    pub well_defined: bool,
}

impl Known {
    pub(super) fn bits(zeros: u64, ones: u64) -> Self {
        Self { zeros, ones, ..Self::default() }
    }

    pub(super) fn exactly(value: u64, width: u32) -> Self {
        Self::bits(!value, value).within(width)
    }

    /// A value from `low` to `high`, both included.
    pub(super) fn between(low: u64, high: u64) -> Self {
        let shared = !low_mask(64 - (low ^ high).leading_zeros());
        Self::bits(!low & shared, low & shared)
    }

    /// Drops what is said of bits above `width`, and counts the copies of the sign that the bits show.
    pub(super) fn within(self, width: u32) -> Self {
        let (zeros, ones) = (self.zeros & low_mask(width), self.ones & low_mask(width));
        let leading = |bits: u64| (bits << (64 - width)).leading_ones().saturating_sub(1);
        let sign_copies = self.sign_copies.max(leading(zeros)).max(leading(ones)).min(width - 1);
        Self { zeros, ones, sign_copies, ..self }
    }

    /// What holds for either value.
    pub(super) fn either(self, other: Self) -> Self {
        Self {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            sign_copies: self.sign_copies.min(other.sign_copies),
            well_defined: self.well_defined && other.well_defined,
        }
    }

    pub(super) fn with_sign_copies(self, sign_copies: u32) -> Self {
        Self { sign_copies, ..self }
    }

    /// The greatest unsigned value.
    pub(crate) fn max(self, width: u32) -> u64 {
        !self.zeros & low_mask(width)
    }

    /// The value, if every bit is known.
    pub(crate) fn value(self, width: u32) -> Option<u64> {
        (width <= 64 && self.zeros | self.ones == low_mask(width)).then_some(self.ones)
    }

    pub(crate) fn is_non_negative(self, width: u32) -> bool {
        width <= 64 && self.zeros >> (width - 1) & 1 == 1
    }

    pub(super) fn not(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, ..self }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros, ..self.either(other) }
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }

    pub(super) fn xor(self, other: Self) -> Self {
        let zeros = self.zeros & other.zeros | self.ones & other.ones;
        Self { zeros, ones: self.zeros & other.ones | self.ones & other.zeros, ..self.either(other) }
    }

    pub(super) fn add(self, other: Self) -> Self {
        let (greatest, least) = ((!self.zeros).wrapping_add(!other.zeros), self.ones.wrapping_add(other.ones));
        // A carry into a bit is known if the greatest sum lacks it or the least sum has it.
        let known_carries = !(greatest ^ self.zeros ^ other.zeros) | least ^ self.ones ^ other.ones;
        let known = known_carries & (self.zeros | self.ones) & (other.zeros | other.ones);
        Self::bits(!least & known, least & known).with_sign_copies(self.either(other).sign_copies.saturating_sub(1))
    }

    pub(super) fn sub(self, other: Self) -> Self {
        self.not().add(other).not()
    }

    pub(super) fn mul(self, other: Self, width: u32) -> Self {
        let greatest = self.max(width).checked_mul(other.max(width)).filter(|&product| product <= low_mask(width));
        let high_zeros = Self::between(0, greatest.unwrap_or(u64::MAX)).zeros;
        let low_zeros = low_mask(self.zeros.trailing_ones() + other.zeros.trailing_ones());
        let sign_copies = (self.sign_copies + other.sign_copies).saturating_sub(width);
        Self::bits(high_zeros | low_zeros, 0).with_sign_copies(sign_copies)
    }

    /// The same value in 64 bits.
    pub(super) fn zero_extended(self, width: u32) -> Self {
        Self::bits(self.zeros | !low_mask(width), self.ones)
    }

    /// The same signed value in `to` bits or more.
    pub(super) fn sign_extended(self, width: u32, to: u32) -> Self {
        let extend = |bits: u64| ((bits << (64 - width)) as i64 >> (64 - width)) as u64;
        Self::bits(extend(self.zeros), extend(self.ones)).with_sign_copies(self.sign_copies + to - width)
    }

    pub(super) fn shl(self, amount: Self, width: u32) -> Self {
        match amount.as_shift(width) {
            (by, true) => Self::bits(self.zeros << by | low_mask(by), self.ones << by)
                .with_sign_copies(self.sign_copies.saturating_sub(by)),
            (least, false) => {
                let greatest = u128::from(self.max(width)) << amount.max(width).min(63);
                let high_zeros = Self::between(0, greatest.try_into().unwrap_or(u64::MAX)).zeros;
                Self::bits(high_zeros | low_mask(self.zeros.trailing_ones() + least), 0)
            }
        }
    }

    pub(super) fn lshr(self, amount: Self, width: u32) -> Self {
        match amount.as_shift(width) {
            (by, true) => Self::bits(!(self.max(width) >> by), self.ones >> by),
            (least, false) => Self::between(0, self.max(width) >> least),
        }
    }

    pub(super) fn ashr(self, amount: Self, width: u32) -> Self {
        let (least, is_exact) = amount.as_shift(width);
        let wide = self.sign_extended(width, width);
        let by = if is_exact { least } else { 63 };
        let shift = |bits: u64| (bits as i64 >> by) as u64 & if is_exact { !0 } else { 1 << (width - 1) };
        Self::bits(shift(wide.zeros), shift(wide.ones)).with_sign_copies(self.sign_copies + least)
    }

    /// The least amount that this can shift by, and whether it is the only one.
    fn as_shift(self, width: u32) -> (u32, bool) {
        (self.ones.min(u64::from(width) - 1) as u32, self.value(width).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 3;

    fn holds(known: Known, value: u64) -> bool {
        value & known.zeros == 0
            && !value & known.ones == 0
            && Known::exactly(value, WIDTH).sign_copies >= known.sign_copies
    }

    /// Every fact about a small integer, with each value that it allows.
    fn cases() -> Vec<(Known, u64)> {
        let facts = (0..8 * 8 * 3).map(|n| Known::bits(n & 7, n >> 3 & 7).with_sign_copies(n as u32 >> 6));
        let pairs = facts.flat_map(|known| (0..8).map(move |value| (known.within(WIDTH), value)));
        pairs.filter(|&(known, value)| holds(known, value)).collect()
    }

    #[test]
    fn every_operation_is_sound_on_every_small_input() {
        for (a, x) in cases() {
            for (b, y) in cases() {
                let mut results = vec![
                    (a.and(b), x & y),
                    (a.or(b), x | y),
                    (a.xor(b), x ^ y),
                    (a.add(b), x + y),
                    (a.sub(b), x.wrapping_sub(y)),
                    (a.mul(b, WIDTH), x * y),
                ];
                if y < WIDTH.into() {
                    results.push((a.shl(b, WIDTH), x << y));
                    results.push((a.lshr(b, WIDTH), x >> y));
                    results.push((a.ashr(b, WIDTH), ((x << 61) as i64 >> (61 + y)) as u64));
                }
                for (index, (known, value)) in results.into_iter().enumerate() {
                    assert!(holds(known.within(WIDTH), value & 7), "operation {index}: {x} in {a:?}, {y} in {b:?}");
                }
            }
        }
    }

    #[test]
    fn a_sum_of_bytes_has_nine_bits() {
        let byte = Known::between(0, 255).within(32);
        assert_eq!(byte.add(byte).within(32).max(32), 511);
    }
}
