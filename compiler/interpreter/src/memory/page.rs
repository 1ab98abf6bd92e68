//! A page: its contents, and what has been done to and promised of each byte.

use std::ops::Range;

use smallvec::SmallVec;

use super::PAGE_BYTES;
use super::race::{Accessor, Contention, Shadow};
use super::spans::Marks;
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

pub(super) struct Page {
    pub(super) address: u64,
    pub(super) contents: Bytes,
    written: Marks,
    /// The bytes that have been read as memory that does not change.
    constant: Marks,
    /// The bytes that have been reached from each known origin, and those that have been from two.
    reached: SmallVec<[(Origin, Marks); 1]>,
    mixed: Marks,
    shadow: Shadow,
}

impl Page {
    pub(super) fn new(address: u64, contents: Bytes) -> Self {
        let (written, constant, reached, mixed, shadow) = Default::default();
        Self { address, contents, written, constant, reached, mixed, shadow }
    }

    /// At least the number of runs that [`Self::written`] gives.
    pub(super) fn written_runs(&self) -> usize {
        self.written.iter().map(|word| (word & !(word << 1)).count_ones() as usize).sum()
    }

    pub(super) fn written(&self) -> impl Iterator<Item = Range<usize>> {
        // The first byte from `start` on whose mark, when flipped, is set.
        let next = |start: usize, flip: u64| {
            let mut words = words_of(start..PAGE_BYTES).map(|(word, bits)| (word, (self.written[word] ^ flip) & bits));
            words.find(|&(_, found)| found != 0).map(|(word, found)| 64 * word + found.trailing_zeros() as usize)
        };
        let run_from = move |from: usize| next(from, 0).map(|start| start..next(start, !0).unwrap_or(PAGE_BYTES));
        std::iter::successors(run_from(0), move |last| run_from(last.end))
    }

    #[inline(always)]
    pub(super) fn note_read(
        &mut self,
        range: Range<usize>,
        accessor: &Accessor,
        is_shared: bool,
    ) -> Result<Contention> {
        if accessor.is_constant || accessor.origin != Origin::Unknown {
            self.mark(range.clone(), accessor, false)?;
        }
        // A store to what was read as constant is caught by its mark, whoever makes it.
        if is_shared && !accessor.is_constant { self.shadow.read(range, accessor) } else { Ok(Contention::None) }
    }

    #[inline(always)]
    pub(super) fn write(
        &mut self,
        start: usize,
        accessor: &Accessor,
        segment: Segment,
        bytes: &Bytes,
        range: Range<usize>,
    ) -> Result<Contention> {
        let target = start..start + range.len();
        self.mark(target.clone(), accessor, true)?;
        let contention = match segment {
            Segment::Private => Contention::None,
            _ => {
                let is_unchanged = || self.contents.holds(start, bytes, range.clone());
                self.shadow.write(target, accessor, segment, is_unchanged)?
            }
        };
        self.contents.copy(start, bytes, range);
        Ok(contention)
    }

    #[inline(always)]
    fn mark(&mut self, range: Range<usize>, accessor: &Accessor, writes: bool) -> Result {
        for (word, bits) in words_of(range) {
            self.written[word] |= if writes { bits } else { 0 };
            self.constant[word] |= if accessor.is_constant { bits } else { 0 };
            match &mut self.reached[..] {
                _ if accessor.origin == Origin::Unknown => {}
                [(only, marks)] if *only == accessor.origin => marks[word] |= bits,
                _ => self.reach(word, bits, accessor.origin),
            }
            let broken = self.written[word] & (self.constant[word] | self.mixed[word]) & bits;
            if broken != 0 {
                let is_constant = self.constant[word] >> broken.trailing_zeros() & 1 != 0;
                let kind = if is_constant { UndefinedKind::StoreToConstant } else { UndefinedKind::NoAlias };
                return Err(Stop::Undefined(kind, accessor.lane()));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn reach(&mut self, word: usize, bits: u64, origin: Origin) {
        if self.reached.iter().all(|(other, _)| *other != origin) {
            self.reached.push((origin, Marks::default()));
        }
        for (other, marks) in &mut self.reached {
            if *other == origin {
                marks[word] |= bits;
            } else {
                self.mixed[word] |= marks[word] & bits;
            }
        }
    }
}

/// The words of [`Marks`] that some bytes fall in, each with the bits of those bytes.
#[inline(always)]
fn words_of(mut range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    std::iter::from_fn(move || {
        let (start, count) = (range.start, range.len().min(64 - range.start % 64));
        range.start += count;
        (count > 0).then(|| (start / 64, u64::MAX >> (64 - count) << (start % 64)))
    })
}
