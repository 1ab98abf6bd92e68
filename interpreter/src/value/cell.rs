//! What one lane holds in up to 64 bits: the set of values that the IR allows there.
//!
//! A set may be too large but never too small. Two cells know nothing of each other, so `x - x` of an open `x` is open.

mod packed;
mod range;

use smallvec::{SmallVec, smallvec};
use wavediff_ir::{FloatKind, Scalar};

pub(crate) use self::packed::Field;
use self::packed::Packed;
use self::range::{Between, sample_nans};
use super::{Address, Format, mask};
use crate::Allowance;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Fixed(u64),
    Poison,
    /// Poison under some open choices, perhaps.
    Doubtful,
    Address(Address),
    Partial(Partial),
    Few(Few),
    Between(Between),
    Span(Span),
    Packed(Packed),
}

/// Any value that has the known bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Partial {
    /// Zero where unknown.
    pub(crate) bits: u64,
    pub(crate) unknown: u64,
    /// Whether the unknown bits are `undef`, and not merely unknown to us.
    pub(crate) undef: bool,
}

/// The NaNs in a set, of either sign and with any payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Nans {
    Quiet,
    Any,
}

const FEW: usize = 4;

/// Some values in rising order, and perhaps NaNs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Few {
    values: [u64; FEW],
    count: u8,
    nans: Option<(FloatKind, Nans)>,
    /// Whether the choice among them rests on a value that could not be bounded.
    is_vague: bool,
}

/// The bit patterns from one to another, of which there are more than a few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    low: u64,
    high: u64,
    /// Whether they come from a value that could not be bounded.
    is_vague: bool,
}

pub(crate) type Candidates = SmallVec<[u64; 8]>;

impl Partial {
    pub(crate) fn new(bits: u64, unknown: u64, undef: bool) -> Self {
        Self { bits: bits & !unknown, unknown, undef }
    }

    /// The greatest value; `bits` is the least.
    pub(crate) fn high(self) -> u64 {
        self.bits | self.unknown
    }

    fn join(self, other: Self) -> Self {
        Self::new(self.bits, self.unknown | other.unknown | self.bits ^ other.bits, self.undef || other.undef)
    }

    /// The leading bits that two patterns share.
    fn from_to(first: u64, last: u64) -> Self {
        Self::new(first, (first ^ last).checked_ilog2().map_or(0, |top| mask(top + 1)), false)
    }

    fn of_nans(kind: FloatKind, nans: Nans) -> Self {
        let bits = if nans == Nans::Quiet { kind.quiet_nan() } else { kind.infinity() };
        Self::new(bits, mask(kind.bits()) & !bits, false)
    }
}

impl From<Partial> for Cell {
    fn from(partial: Partial) -> Self {
        if partial.unknown == 0 { Self::Fixed(partial.bits) } else { Self::Partial(partial) }
    }
}

impl From<bool> for Cell {
    fn from(truth: bool) -> Self {
        Self::Fixed(truth.into())
    }
}

impl Few {
    fn values(&self) -> &[u64] {
        &self.values[..self.count.into()]
    }

    fn join(self, other: Self) -> Option<Self> {
        let nans = match (self.nans, other.nans) {
            (Some((kind, first)), Some((same, second))) => Some((kind == same).then_some((kind, first.max(second)))?),
            (first, second) => first.or(second),
        };
        let mut all = Self { nans, is_vague: self.is_vague || other.is_vague, ..self };
        for &bits in other.values() {
            if let Err(at) = all.values().binary_search(&bits) {
                let moved = all.values.get_mut(at..=all.count.into())?;
                moved.rotate_right(1);
                (moved[0], all.count) = (bits, all.count + 1);
            }
        }
        Some(all)
    }
}

impl Cell {
    /// Any value, but neither poison nor `undef`.
    pub(crate) fn unknown(width: u32) -> Self {
        Self::Partial(Partial::new(0, mask(width), false))
    }

    pub(crate) fn undef(width: u32) -> Self {
        Self::Partial(Partial::new(0, mask(width), true))
    }

    pub(crate) fn nan(kind: FloatKind, nans: Nans) -> Self {
        Self::Few(Few { values: [0; FEW], count: 0, nans: Some((kind, nans)), is_vague: false })
    }

    /// The bit patterns from one to another.
    pub(crate) fn span(low: u64, high: u64) -> Self {
        match high - low < FEW as u64 {
            true => Self::join_all((low..=high).map(Self::Fixed), Scalar::Int(64)),
            false => Self::Span(Span { low, high, is_vague: false }),
        }
    }

    pub(crate) fn fixed(self) -> Option<u64> {
        match self {
            Self::Fixed(bits) => Some(bits),
            _ => None,
        }
    }

    pub(crate) fn is_undef(self) -> bool {
        match self {
            Self::Partial(partial) => partial.undef,
            Self::Packed(packed) => packed.has_undef(),
            _ => false,
        }
    }

    /// Whether it is poison or `undef`, in whole or in part.
    pub(crate) fn is_undefined(self) -> bool {
        self == Self::Poison || self.is_undef()
    }

    /// Whether it is too open to be judged, and not by the IR's own meaning.
    pub(crate) fn is_unbounded(self) -> bool {
        match self {
            Self::Fixed(_) | Self::Poison | Self::Address(_) => false,
            Self::Doubtful => true,
            Self::Partial(partial) => !partial.undef,
            Self::Few(few) => few.is_vague,
            Self::Between(_) | Self::Span(_) => self.allowance(64).is_some_and(|it| !it.is_narrow()),
            Self::Packed(packed) => packed.fields().any(|(_, (cell, _))| cell.is_unbounded()),
        }
    }

    /// What an operation yields that passes on the poison of these operands, if they have any.
    #[inline(always)]
    pub(crate) fn poison_of(operands: &[Self]) -> Option<Self> {
        if operands.iter().any(|cell| matches!(cell, Self::Poison)) {
            return Some(Self::Poison);
        }
        operands.iter().any(|cell| matches!(cell, Self::Doubtful)).then_some(Self::Doubtful)
    }

    /// This result of an operation. If it is open, it is `undef` or unbounded when an operand was.
    pub(crate) fn computed_from(self, operands: &[Self], width: u32) -> Self {
        match self {
            Self::Fixed(_) | Self::Poison | Self::Doubtful => self,
            _ if operands.iter().any(|cell| cell.is_undef()) => Partial { undef: true, ..self.known(width) }.into(),
            Self::Few(_) | Self::Span(_) if operands.iter().any(|cell| cell.is_unbounded()) => self.vague(),
            _ => self,
        }
    }

    fn vague(self) -> Self {
        match self {
            Self::Few(few @ Few { count: 1.., .. }) => Self::Few(Few { is_vague: true, ..few }),
            Self::Span(span) => Self::Span(Span { is_vague: true, ..span }),
            _ => self,
        }
    }

    /// Whether it says more than its known bits do.
    pub(crate) fn is_set(self) -> bool {
        matches!(self, Self::Few(_) | Self::Between(_) | Self::Span(_) | Self::Packed(_))
    }

    /// Its fields with their offsets, if it is packed.
    pub(crate) fn fields(self) -> Option<impl Iterator<Item = (u32, Field)>> {
        if let Self::Packed(packed) = self { Some(packed.fields()) } else { None }
    }

    /// The least and the greatest of its bit patterns, unless it holds NaNs or floats of both signs.
    pub(crate) fn ends(self, width: u32) -> Option<(u64, u64)> {
        match self {
            Self::Fixed(bits) => Some((bits, bits)),
            Self::Partial(partial) if !partial.undef => Some((partial.bits, partial.high())),
            Self::Few(few @ Few { nans: None, .. }) => Some((*few.values().first()?, *few.values().last()?)),
            Self::Between(Between { kind, low, high, nans: None, .. }) if (low < 0) == (high < 0) => {
                let (low, high) = (kind.at_rank(low), kind.at_rank(high));
                Some((low.min(high), low.max(high)))
            }
            Self::Span(Span { low, high, .. }) => Some((low, high)),
            Self::Packed(packed) => packed::ends(packed.fields()),
            _ => None,
        }
        .filter(|&(_, high)| high <= mask(width))
    }

    pub(crate) fn frozen(self, width: u32) -> Self {
        match self {
            Self::Poison | Self::Doubtful => Self::unknown(width),
            Self::Partial(partial) => Self::Partial(Partial { undef: false, ..partial }),
            Self::Packed(packed) => Self::Packed(packed.frozen()),
            _ => self,
        }
    }

    /// The bits that all its values share.
    pub(crate) fn known(self, width: u32) -> Partial {
        let exact = |bits| Partial::new(bits, 0, false);
        match self {
            Self::Fixed(bits) => exact(bits),
            Self::Poison | Self::Doubtful => Partial::new(0, mask(width), false),
            Self::Address(address) => {
                Partial::new(address.offset() as u64 & mask(width), mask(width) & !(address.align() - 1), false)
            }
            Self::Partial(partial) => partial,
            Self::Few(few) => {
                let nans = few.nans.map(|(kind, nans)| Partial::of_nans(kind, nans));
                few.values().iter().copied().map(exact).chain(nans).reduce(Partial::join).expect("no set is empty")
            }
            Self::Between(Between { kind, low, high, nans, .. }) => {
                let numbers = Partial::from_to(kind.at_rank(low), kind.at_rank(high));
                nans.map_or(numbers, |nans| numbers.join(Partial::of_nans(kind, nans)))
            }
            Self::Span(Span { low, high, .. }) => Partial::from_to(low, high),
            Self::Packed(packed) => packed::known_bits(packed.fields()),
        }
    }

    /// Whether these bits may be its value.
    pub(crate) fn may_be(self, bits: u64, width: u32) -> bool {
        let known = self.known(width);
        bits & !known.unknown == known.bits && self.allowance(width).is_none_or(|allowance| allowance.allows(bits))
    }

    /// What limits it beyond its known bits.
    pub(crate) fn allowance(self, width: u32) -> Option<Allowance> {
        let bytes = width.div_ceil(8) as u8;
        match self {
            Self::Few(few) => {
                let nan = few.nans.map(|(kind, _)| kind);
                Some(Allowance::OneOf { bytes, values: few.values().into(), nan, is_vague: few.is_vague })
            }
            Self::Span(Span { low, high, is_vague }) => Some(Allowance::Span { bytes, low, high, is_vague }),
            Self::Between(Between { kind, low, high, nans, .. }) if low < high => {
                Some(Allowance::Between { kind, low: kind.at_rank(low), high: kind.at_rank(high), nan: nans.is_some() })
            }
            _ => None,
        }
    }

    /// Whether it is a set that holds NaNs of any payload.
    pub(crate) fn has_open_nans(self) -> bool {
        matches!(self, Self::Few(Few { nans: Some(_), .. }) | Self::Between(Between { nans: Some(_), .. }))
    }

    /// All its values, if they are few. Read as a float, one NaN of each sign and sort stands for the rest.
    pub(crate) fn candidates(self, ty: Scalar) -> Option<Candidates> {
        match self {
            Self::Fixed(bits) => Some(smallvec![bits]),
            Self::Partial(Partial { bits, unknown, .. }) if unknown.count_ones() <= 2 => {
                let lowest = unknown & unknown.wrapping_neg();
                let mut values: Candidates = smallvec![bits, bits | lowest, bits | unknown ^ lowest, bits | unknown];
                values.truncate(1 << unknown.count_ones());
                Some(values)
            }
            Self::Few(few) => match few.nans {
                None => Some(few.values().into()),
                Some((kind, nans)) => (ty == Scalar::Float(kind))
                    .then(|| few.values().iter().copied().chain(sample_nans(kind, Some(nans))).collect()),
            },
            Self::Between(Between { kind, low, high, nans: None, .. }) if high.abs_diff(low) < FEW as u64 => {
                Some((low..=high).map(|rank| kind.at_rank(rank)).collect())
            }
            _ => None,
        }
    }

    fn few(self) -> Option<Few> {
        match self {
            Self::Fixed(bits) => Some(Few { values: [bits, 0, 0, 0], count: 1, nans: None, is_vague: false }),
            Self::Few(few) => Some(few),
            _ => None,
        }
    }

    /// A set that holds both.
    pub(crate) fn join(self, other: Self, ty: Scalar) -> Self {
        if self == other {
            return self;
        }
        if matches!(self, Self::Poison | Self::Doubtful) || matches!(other, Self::Poison | Self::Doubtful) {
            return Self::Doubtful;
        }
        if let Some(few) = self.few().zip(other.few()).and_then(|(first, second)| first.join(second)) {
            return Self::Few(few);
        }
        if let Some(range) = ty.float_kind().and_then(|kind| self.join_as_range(other, kind)) {
            return range;
        }
        let width = ty.bits().min(64);
        self.known(width).join(other.known(width)).into()
    }

    /// A set that holds all of one or more.
    pub(crate) fn join_all(cells: impl IntoIterator<Item = Self>, ty: Scalar) -> Self {
        cells.into_iter().reduce(|all, cell| all.join(cell, ty)).expect("no set is empty")
    }
}
