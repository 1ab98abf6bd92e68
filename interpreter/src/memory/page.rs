//! A page: its contents, and what has been done to and promised of each byte.

use std::ops::Range;

use super::PAGE_BYTES;
use super::race::{Accessor, Contention, Shadow, Visit};
use crate::UndefinedKind;
use crate::stop::{Result, Stop};
use crate::value::{Bytes, Segment};

/// Which of the entry's `noalias` parameters a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It may be any, or there is none to tell apart.
    Unknown,
    /// The one at this position; positions from 255 count as unknown.
    NoAlias(u8),
    Other,
}

const WORDS: usize = PAGE_BYTES / 64;

/// Sets of 64 bytes.
#[derive(Clone, Copy, Default)]
struct Marks {
    touched: u64,
    written: u64,
    /// Those that an access has touched without leaving a stamp.
    quiet: u64,
    /// Those that have been read as memory that does not change.
    constant: u64,
    /// Those that have been reached from the page's first origin, and those that have been from two.
    reached: u64,
    mixed: u64,
}

pub(super) struct Page {
    pub(super) address: u64,
    pub(super) contents: Bytes,
    marks: [Marks; WORDS],
    first_origin: Origin,
    /// The bytes that have been reached from each later origin.
    later_origins: Vec<(Origin, [u64; WORDS])>,
    shadow: Option<Box<Shadow>>,
}

impl Page {
    pub(super) fn new(address: u64, contents: Bytes) -> Self {
        let (marks, later_origins, shadow) = Default::default();
        Self { address, contents, marks, first_origin: Origin::Unknown, later_origins, shadow }
    }

    /// At least the number of runs that [`Self::written`] gives.
    pub(super) fn written_runs(&self) -> usize {
        self.marks.iter().map(|marks| (marks.written & !(marks.written << 1)).count_ones() as usize).sum()
    }

    pub(super) fn written(&self) -> impl Iterator<Item = Range<usize>> {
        // The first byte from `start` on whose mark, when flipped, is set.
        let next = |start: usize, flip: u64| {
            let mut words =
                words_of(start..PAGE_BYTES).map(|(word, bits)| (word, (self.marks[word].written ^ flip) & bits));
            words.find(|&(_, found)| found != 0).map(|(word, found)| 64 * word + found.trailing_zeros() as usize)
        };
        let run_from = move |from: usize| next(from, 0).map(|start| start..next(start, !0).unwrap_or(PAGE_BYTES));
        std::iter::successors(run_from(0), move |last| run_from(last.end))
    }

    /// For each 64 bytes, the addresses from the first that has been touched to the last.
    pub(super) fn touched(&self) -> impl Iterator<Item = Range<u64>> {
        let words = self.marks.iter().map(|marks| marks.touched).zip(0..).filter(|&(bits, _)| bits != 0);
        words.map(|(bits, word)| {
            let start = self.address + 64 * word;
            start + u64::from(bits.trailing_zeros())..start + u64::from(bits.ilog2()) + 1
        })
    }

    /// Takes in the writes to another copy of it, and tells whether neither wrote what the other touched.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        other.written().for_each(|range| self.contents.copy(range.start, &other.contents, range));
        self.marks.iter_mut().zip(&other.marks).all(|(own, other)| {
            let shared = own.written & other.touched | own.touched & other.written;
            (own.touched, own.written) = (own.touched | other.touched, own.written | other.written);
            shared == 0
        })
    }

    #[inline(always)]
    pub(super) fn note_read(
        &mut self,
        range: Range<usize>,
        mut visit: Visit<'_>,
        writable: bool,
    ) -> Result<Contention> {
        let accessor = visit.accessor;
        self.mark(range.clone(), accessor, false)?;
        // A store to what was read as constant is caught by its mark, whoever makes it.
        if visit.segment == Segment::Private || !writable || accessor.is_constant || accessor.is_quiet {
            return Ok(Contention::None);
        }
        self.shadow.get_or_insert_default().read(range, &mut visit)
    }

    #[inline(always)]
    pub(super) fn write(
        &mut self,
        start: usize,
        mut visit: Visit<'_>,
        bytes: &Bytes,
        range: Range<usize>,
    ) -> Result<Contention> {
        let target = start..start + range.len();
        self.mark(target.clone(), visit.accessor, true)?;
        let mut contention = Contention::None;
        if visit.segment != Segment::Private && !visit.accessor.is_quiet {
            let is_unchanged = || self.contents.holds(start, bytes, range.clone());
            contention = self.shadow.get_or_insert_default().write(target, &mut visit, &is_unchanged)?;
        }
        self.contents.copy(start, bytes, range);
        Ok(contention)
    }

    /// The range is not empty.
    #[inline(always)]
    fn mark(&mut self, range: Range<usize>, accessor: &Accessor, writes: bool) -> Result {
        if range.start % 64 + range.len() <= 64 {
            return self.mark_word(range.start / 64, bits_from(range.start, range.len()), accessor, writes);
        }
        self.mark_words(range, accessor, writes)
    }

    #[inline(never)]
    fn mark_words(&mut self, range: Range<usize>, accessor: &Accessor, writes: bool) -> Result {
        words_of(range).try_for_each(|(word, bits)| self.mark_word(word, bits, accessor, writes))
    }

    #[inline(always)]
    fn mark_word(&mut self, word: usize, bits: u64, accessor: &Accessor, writes: bool) -> Result {
        match accessor.origin {
            Origin::Unknown => {}
            origin if origin == self.first_origin && self.later_origins.is_empty() => self.marks[word].reached |= bits,
            origin => self.reach(word, bits, origin),
        }
        let marks = &mut self.marks[word];
        marks.quiet |= if accessor.is_quiet { bits } else { 0 };
        if (if writes { marks.touched } else { marks.written }) & marks.quiet & bits != 0 {
            return Err(Stop::WrongGuess);
        }
        marks.touched |= bits;
        marks.written |= if writes { bits } else { 0 };
        marks.constant |= if accessor.is_constant { bits } else { 0 };
        let broken = marks.written & (marks.constant | marks.mixed) & bits;
        if broken != 0 {
            let is_constant = marks.constant >> broken.trailing_zeros() & 1 != 0;
            let kind = if is_constant { UndefinedKind::StoreToConstant } else { UndefinedKind::NoAlias };
            return Err(Stop::Undefined(kind, accessor.lane()));
        }
        Ok(())
    }

    #[inline(never)]
    fn reach(&mut self, word: usize, bits: u64, origin: Origin) {
        if self.first_origin == Origin::Unknown {
            self.first_origin = origin;
        } else if self.first_origin != origin && self.later_origins.iter().all(|(other, _)| *other != origin) {
            self.later_origins.push((origin, [0; WORDS]));
        }
        let Marks { reached, mixed, .. } = &mut self.marks[word];
        let later = self.later_origins.iter_mut().map(|(other, reached)| (*other, &mut reached[word]));
        for (other, reached) in later.chain([(self.first_origin, reached)]) {
            if other == origin {
                *reached |= bits;
            } else {
                *mixed |= *reached & bits;
            }
        }
    }
}

/// The bits of 1 to 64 bytes that lie in one word.
#[inline(always)]
fn bits_from(start: usize, count: usize) -> u64 {
    u64::MAX >> (64 - count) << (start % 64)
}

/// The words of a page that some bytes fall in, each with the bits of those bytes.
#[inline(always)]
fn words_of(mut range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    std::iter::from_fn(move || {
        let (start, count) = (range.start, range.len().min(64 - range.start % 64));
        range.start += count;
        (count > 0).then(|| (start / 64, bits_from(start, count)))
    })
}
