//! Sums of products of narrow floats, which no document says how the hardware rounds.
//!
//! Any result is allowed that adding them in single precision gives, in any order and with any rounding. That covers
//! adders which align all terms to the greatest and keep 24 bits below its point, as gfx942's and gfx12's were
//! measured to.

use wavediff_ir::FloatKind;

use crate::compute::Context;
use crate::value::{Cell, Format, lowest_bit, power_of_two};

const SUM: FloatKind = FloatKind::Single;
/// How many bits below the greatest product's first survive in an adder that is [`Adder::Short`].
const SHORT_BITS: i32 = 13;
/// The units of a zero and of a range. Their product is still greater than any real unit.
pub(crate) const UNIT_OF_ZERO: f64 = 1e300;
pub(crate) const UNIT_OF_RANGE: f64 = 1e-120;

/// How much of each product reaches the sum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Adder {
    Single,
    Short,
    /// gfx11's, which negates a term by inverting its bits. Each term whose sign is not that of the sum so far, even a
    /// zero, is then one unit off, 24 bits below the greatest product's point.
    Biased,
}

impl Adder {
    /// The chip's adder for dot products and WMMA.
    pub(crate) fn of(context: Context) -> Self {
        if context.biased_dot_products { Self::Biased } else { Self::Single }
    }
}

/// The numbers within `radius` of `middle`.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    pub(crate) middle: f64,
    pub(crate) radius: f64,
    /// Its greatest magnitude. A denormal is aligned as if it were the least normal number, and counts as that.
    pub(crate) reach: f64,
    /// The value of its lowest bit.
    pub(crate) unit: f64,
}

impl Factor {
    /// One that may be a NaN or infinite, or of which nothing is known.
    pub(crate) const UNKNOWN: Self = Self { middle: f64::NAN, radius: 0.0, reach: f64::NAN, unit: 1.0 };

    /// The numbers from one to another, in a format with this least normal number.
    #[inline]
    pub(crate) fn new((low, high): (f64, f64), least_normal: f64) -> Self {
        let (reach, unit) = match low.abs().max(high.abs()) {
            0.0 => (0.0, UNIT_OF_ZERO),
            reach if !reach.is_finite() => return Self::UNKNOWN,
            reach if low == high => (reach.max(least_normal), power_of_two(lowest_bit(low).into())),
            reach => (reach.max(least_normal), UNIT_OF_RANGE),
        };
        Self { middle: (low + high) / 2.0, radius: (high - low) / 2.0, reach, unit }
    }

    /// A float that some chips take as zero if it is denormal.
    #[inline]
    pub(crate) fn flushable(cell: Cell, kind: FloatKind) -> Self {
        let normal = power_of_two(1 - (kind.infinity() >> (kind.mantissa_bits() + 1)) as i32);
        cell.finite_ends(kind).map_or(Self::UNKNOWN, |(low, high)| {
            let may_vanish = low < normal && high > -normal;
            Self::new(if may_vanish { (low.min(0.0), high.max(0.0)) } else { (low, high) }, normal)
        })
    }
}

/// What is known of the terms of a sum.
struct Terms {
    /// Their real sum is within `radius` of this.
    sum: f64,
    radius: f64,
    /// The sum of their magnitudes, and the greatest of a product.
    magnitude: f64,
    greatest: f64,
    /// The value of the lowest bit of any.
    unit: f64,
    /// How many there are, and how many of them are not zero.
    count: u32,
    nonzero: u32,
}

impl Terms {
    #[inline]
    fn new<'a>(pairs: impl Iterator<Item = (&'a Factor, &'a Factor)>, addend: (f64, f64)) -> Self {
        let Factor { middle: mut sum, mut radius, reach: mut magnitude, mut unit } = Factor::new(addend, 0.0);
        let (mut count, mut nonzero, mut greatest) = (1, u32::from(magnitude != 0.0), 0.0);
        for (a, b) in pairs {
            let (reach, own_unit) = (a.reach * b.reach, a.unit * b.unit);
            sum += a.middle * b.middle;
            radius += a.radius * b.reach + b.radius * a.middle.abs();
            (magnitude, count, nonzero) = (magnitude + reach, count + 1, nonzero + u32::from(reach != 0.0));
            greatest = if reach > greatest { reach } else { greatest };
            unit = if own_unit < unit { own_unit } else { unit };
        }
        Self { sum, radius, magnitude, greatest, unit, count, nonzero }
    }

    /// Whether no partial sum can overflow a format, or be a NaN.
    fn are_finite_in(&self, kind: FloatKind) -> bool {
        self.magnitude <= kind.decode(kind.infinity() - 1) / 2.0
    }

    /// Whether a format holds every partial sum, in its bits above the terms' lowest.
    fn are_exact_in(&self, kind: FloatKind) -> bool {
        self.unit >= kind.decode(kind.least_normal()) && self.magnitude < 2.0 * self.unit / kind.epsilon()
    }

    /// The most that adding them in single precision can miss their sum by.
    fn error(&self, adder: Adder) -> f64 {
        let roundings = match adder {
            Adder::Biased if self.nonzero != 0 => self.count,
            _ if self.are_exact_in(SUM) => 0,
            _ => self.nonzero,
        };
        f64::from(roundings) * (self.magnitude * SUM.epsilon() + f64::from(f32::MIN_POSITIVE))
    }

    fn within(&self, kind: FloatKind, error: f64) -> Cell {
        Cell::enclosing(kind, self.sum - self.radius - error, self.sum + self.radius + error)
    }
}

/// The range of `addend` plus the products of the pairs, unless one of the sums may overflow or be a NaN.
pub(crate) fn any_order<'a>(
    pairs: impl Iterator<Item = (&'a Factor, &'a Factor)> + Clone,
    addend: Cell,
    adder: Adder,
) -> Option<Cell> {
    let mut terms = Some(Terms::new(pairs.clone(), addend.finite_ends(SUM)?)).filter(|it| it.are_finite_in(SUM))?;
    if adder == Adder::Short && terms.greatest != 0.0 {
        let kept = power_of_two(libm::ilogb(terms.greatest) - SHORT_BITS);
        terms.radius += kept * pairs.filter(|(a, b)| a.unit * b.unit < kept).count() as f64;
    }
    Some(terms.within(SUM, terms.error(adder)))
}

/// The same for an addend and a result of any format. One of 16 bits may be rounded to nearest after each operation, as
/// the manuals have it, or truncated after each two products, as `bfloat` was measured to be.
pub(crate) fn sum_in<'a>(
    kind: FloatKind,
    pairs: impl Iterator<Item = (&'a Factor, &'a Factor)> + Clone,
    addend: Cell,
    adder: Adder,
) -> Option<Cell> {
    if kind == SUM {
        return any_order(pairs, addend, adder);
    }
    let terms = Some(Terms::new(pairs, addend.finite_ends(kind)?)).filter(|it| it.are_finite_in(kind))?;
    let (count, error, half_step) = (f64::from(terms.count), terms.error(adder), kind.epsilon() / 2.0);
    // Rounding to nearest takes a biased adder's error out of each partial sum that is not zero.
    let drift = 2.0 * error + count * kind.decode(1) / 2.0;
    let heals = kind == FloatKind::Half && drift < terms.unit * half_step / 2.0;
    let error = match terms.are_exact_in(kind) {
        true if error == 0.0 || heals && terms.sum != 0.0 => 0.0,
        true if heals => drift,
        _ => {
            let growth = (1.0 + half_step).powi(terms.count as i32);
            terms.magnitude * (growth - 1.0) + growth * (error + count * kind.decode(kind.least_normal()))
        }
    };
    Some(terms.within(kind, error))
}

/// The result of a sum that could not be bounded, which these cells went into.
pub(crate) fn unbounded(cells: &[Cell], width: u32) -> Cell {
    Cell::poison_of(cells).map_or(Cell::unknown(width).computed_from(cells, width), |_| Cell::Doubtful)
}
