//! A page: its contents, and what has been done to and promised of each byte.

use std::ops::Range;

use super::PAGE_BYTES;
use super::race::{Accessor, Contention, Shadow};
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
    /// Of a byte: it has been reached in two ways.
    Mixed,
}

#[derive(Clone, Copy)]
struct Mark {
    written: bool,
    /// It has been read as memory that does not change.
    constant: bool,
    origin: Origin,
}

pub(super) struct Page {
    pub(super) address: u64,
    pub(super) contents: Bytes,
    marks: Box<[Mark; PAGE_BYTES]>,
    shadow: Shadow,
}

impl Page {
    pub(super) fn new(address: u64, contents: Bytes) -> Self {
        let marks = Box::new([Mark { written: false, constant: false, origin: Origin::Unknown }; PAGE_BYTES]);
        Self { address, contents, marks, shadow: Shadow::default() }
    }

    pub(super) fn written(&self) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        self.marks.chunk_by(|a, b| a.written == b.written).filter_map(move |run| {
            end += run.len();
            run[0].written.then_some(end - run.len()..end)
        })
    }

    #[inline]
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

    #[inline]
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

    #[inline]
    fn mark(&mut self, range: Range<usize>, accessor: &Accessor, writes: bool) -> Result {
        for mark in &mut self.marks[range] {
            mark.written |= writes;
            mark.constant |= accessor.is_constant;
            if accessor.origin != Origin::Unknown && accessor.origin != mark.origin {
                mark.origin = if mark.origin == Origin::Unknown { accessor.origin } else { Origin::Mixed };
            }
            if mark.written && (mark.constant || mark.origin == Origin::Mixed) {
                let kind = if mark.constant { UndefinedKind::StoreToConstant } else { UndefinedKind::NoAlias };
                return Err(Stop::Undefined(kind, accessor.lane()));
            }
        }
        Ok(())
    }
}
