//! Cells as ranges of floats.

use wavediff_ir::{FloatKind, Scalar};

use super::{Candidates, Cell, Nans};
use crate::value::{Expression, Format};

/// The floats from one rank to another, and perhaps NaNs. It holds a single value only for the sake of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Between {
    pub(super) kind: FloatKind,
    pub(super) low: i64,
    pub(super) high: i64,
    pub(super) nans: Option<Nans>,
    /// The arithmetic behind it, if a later instruction may be merged with that.
    expression: Option<Expression>,
}

impl Between {
    pub(super) fn new(kind: FloatKind, low: i64, high: i64, nans: Option<Nans>) -> Self {
        Self { kind, low, high, nans, expression: None }
    }
}

impl From<Between> for Cell {
    #[inline]
    fn from(range: Between) -> Self {
        let Between { kind, low, high, nans, expression } = range;
        if low == high && nans.is_none() && expression.is_none() {
            return Self::Fixed(kind.at_rank(low));
        } else if low >= high && expression.is_none() {
            let values =
                [(low == high).then(|| Self::Fixed(kind.at_rank(low))), nans.map(|nans| Self::nan(kind, nans))];
            return Self::join_all(values.into_iter().flatten(), Scalar::Float(kind));
        }
        let everything = nans.is_some() && high == kind.infinity() as i64 && low == !high;
        if everything { Self::unknown(kind.bits()) } else { Self::Between(range) }
    }
}

impl Cell {
    /// The floats from one rank to another.
    #[inline]
    pub(crate) fn between(kind: FloatKind, low: i64, high: i64) -> Self {
        let clamp = |rank| kind.rank(kind.at_rank(rank));
        Between::new(kind, clamp(low), clamp(high), None).into()
    }

    /// The singles from one rank to a greater one, neither of which is beyond the infinities.
    #[inline]
    pub(crate) fn range_of_singles(low: i32, high: i32) -> Self {
        Self::Between(Between::new(FloatKind::Single, low.into(), high.into(), None))
    }

    /// The smallest range of floats around two numbers. A zero at its end has either sign.
    #[inline]
    pub(crate) fn enclosing(kind: FloatKind, low: f64, high: f64) -> Self {
        let (least, greatest) = (kind.encode(low), kind.encode(high));
        let low = kind.rank(least) - i64::from(kind.decode(least) > low);
        let high = kind.rank(greatest) + i64::from(kind.decode(greatest) < high);
        Self::between(kind, if low == 0 { -1 } else { low }, if high == -1 { 0 } else { high })
    }

    #[inline]
    fn range(self, kind: FloatKind) -> Option<Between> {
        let mut range = Between::new(kind, i64::MAX, i64::MIN, None);
        let mut include = |bits: u64| {
            if kind.is_nan(bits) {
                range.nans = range.nans.max(Some(if kind.is_signalling(bits) { Nans::Any } else { Nans::Quiet }));
            } else {
                (range.low, range.high) = (range.low.min(kind.rank(bits)), range.high.max(kind.rank(bits)));
            }
        };
        match self {
            Self::Between(own) if own.kind == kind => return Some(own),
            Self::Fixed(bits) => include(bits),
            Self::Few(few) if few.nans.is_none_or(|(own, _)| own == kind) => {
                few.values().iter().copied().for_each(include);
                range.nans = range.nans.max(few.nans.map(|(_, nans)| nans));
            }
            _ => {
                let is_plain = |&(low, high): &(u64, u64)| (low ^ high) & kind.sign() == 0 && !kind.is_nan(high);
                <[u64; 2]>::from(self.ends(kind.bits()).filter(is_plain)?).into_iter().for_each(include);
            }
        }
        Some(range)
    }

    /// Whether it is best read as a range of floats, and not as a list.
    pub(crate) fn is_range(self, kind: FloatKind) -> bool {
        !matches!(self, Self::Fixed(_) | Self::Few(_)) && self.range(kind).is_some()
    }

    /// Its least and its greatest number, if all its values are finite.
    #[inline]
    pub(crate) fn finite_ends(self, kind: FloatKind) -> Option<(f64, f64)> {
        if let Self::Fixed(bits) = self {
            return Some(kind.decode(bits)).filter(|number| number.is_finite()).map(|number| (number, number));
        }
        let range = self.range(kind).filter(|range| range.nans.is_none())?;
        let [low, high] = [range.low, range.high].map(|rank| kind.decode(kind.at_rank(rank)));
        (low.is_finite() && high.is_finite()).then_some((low, high))
    }

    /// Its least and its greatest number, if it is a zero, or normal numbers of one sign.
    #[inline]
    pub(crate) fn ordinary_ends(self, kind: FloatKind) -> Option<[f64; 2]> {
        let is_normal = |bits| (kind.least_normal()..kind.infinity()).contains(&kind.magnitude(bits));
        match self {
            Self::Fixed(bits) if is_normal(bits) || kind.magnitude(bits) == 0 => Some([kind.decode(bits); 2]),
            Self::Between(Between { kind: own, low, high, nans: None, .. }) if own == kind && low ^ high >= 0 => {
                let (low, high) = (kind.at_rank(low), kind.at_rank(high));
                (is_normal(low) && is_normal(high)).then(|| [kind.decode(low), kind.decode(high)])
            }
            _ => None,
        }
    }

    /// The ends of its positive and of its negative floats, and sample NaNs.
    pub(crate) fn corners(self, kind: FloatKind) -> Candidates {
        self.sample(kind, &[0])
    }

    /// Its corners, and its least and its greatest float of each class.
    pub(crate) fn landmarks(self, kind: FloatKind) -> Candidates {
        let (normal, infinity) = (kind.least_normal() as i64, kind.infinity() as i64);
        self.sample(kind, &[0, 1, normal - 1, normal, infinity - 1])
    }

    fn sample(self, kind: FloatKind, magnitudes: &[i64]) -> Candidates {
        let infinity = kind.infinity() as i64;
        let range = self.range(kind).unwrap_or(Between::new(kind, !infinity, infinity, Some(Nans::Any)));
        let mut samples = Candidates::new();
        if range.low <= range.high {
            samples.push(kind.at_rank(range.low));
        }
        if range.low < range.high {
            samples.push(kind.at_rank(range.high));
            for rank in magnitudes.iter().flat_map(|&rank| [!rank, rank]) {
                if range.low < rank && rank < range.high {
                    samples.push(kind.at_rank(rank));
                }
            }
        }
        sample_nans(kind, range.nans).for_each(|nan| samples.push(nan));
        samples
    }

    /// The arguments from which [`Self::between`] makes it.
    #[inline]
    pub(crate) fn plain_range(self) -> Option<(FloatKind, i64, i64)> {
        let Self::Between(Between { kind, low, high, nans: None, expression: None }) = self else { return None };
        Some((kind, low, high))
    }

    /// The smallest range of floats around it.
    pub(crate) fn filled(self, kind: FloatKind) -> Self {
        self.range(kind).map_or(self, Self::from)
    }

    /// Its numbers that another set has too, if it is a range.
    pub(crate) fn within(self, kind: FloatKind, other: Self) -> Self {
        let (Self::Between(own), Some(other)) = (self, other.range(kind)) else { return self };
        let (low, high) = (own.low.max(other.low), own.high.min(other.high));
        if low <= high { Between { low, high, ..own }.into() } else { self }
    }

    /// The format, and the negative and the positive part, of a range of numbers that has both.
    pub(crate) fn split_at_zero(self) -> Option<(FloatKind, Self, Self)> {
        let Self::Between(Between { kind, low: low @ ..0, high: high @ 0.., nans: None, .. }) = self else {
            return None;
        };
        Some((kind, Self::between(kind, low, -1), Self::between(kind, 0, high)))
    }

    pub(super) fn join_as_range(self, other: Self, kind: FloatKind) -> Option<Self> {
        let (a, b) = self.range(kind).zip(other.range(kind))?;
        let all = Self::from(Between::new(kind, a.low.min(b.low), a.high.max(b.high), a.nans.max(b.nans)));
        if a.expression.or(b.expression).is_none() {
            return Some(all);
        }
        let both = self.expression(kind).zip(other.expression(kind));
        Some(all.with_expression(kind, both.map_or(Expression::UNBOUNDED, |(a, b)| a.join(b))))
    }

    /// The same with the arithmetic behind it. NaNs need none: nothing merged with them is bounded.
    #[inline]
    pub(crate) fn with_expression(self, kind: FloatKind, expression: Expression) -> Self {
        let range = self.range(kind).filter(|range| range.nans.is_none());
        range.map_or(self, |range| Self::Between(Between { expression: Some(expression), ..range }))
    }

    /// The same values, where no compiler can see the arithmetic behind them.
    pub(crate) fn without_expression(self) -> Self {
        if let Self::Between(range) = self { Between { expression: None, ..range }.into() } else { self }
    }

    #[inline]
    pub(crate) fn carried_expression(self) -> Option<Expression> {
        if let Self::Between(range) = self { range.expression } else { None }
    }

    /// The arithmetic behind it, or else itself as one factor.
    #[inline]
    pub(crate) fn expression(self, kind: FloatKind) -> Option<Expression> {
        if let Self::Between(Between { kind: own, expression: Some(expression), .. }) = self
            && own == kind
        {
            return Some(expression);
        }
        // A denormal may be read as zero.
        let ((low, high), normal) = (self.finite_ends(kind)?, kind.decode(kind.least_normal()));
        Some(Expression::factor(
            if low < normal { low.min(0.0) } else { low },
            if high > -normal { high.max(0.0) } else { high },
        ))
    }
}

pub(super) fn sample_nans(kind: FloatKind, nans: Option<Nans>) -> impl Iterator<Item = u64> {
    let (quiet, signalling) = (kind.quiet_nan(), kind.infinity() + 1);
    let count = nans.map_or(0, |nans| if nans == Nans::Quiet { 2 } else { 4 });
    [quiet, quiet | kind.sign(), signalling, signalling | kind.sign()].into_iter().take(count)
}
