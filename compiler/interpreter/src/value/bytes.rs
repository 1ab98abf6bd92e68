//! Bytes as memory holds them: each with its known bits, and whole cells where bits alone would lose too much.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Cell, Part, Partial, mask};
use crate::Expected;

/// Among the first four, a later state overrides an earlier one when bytes meet in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Plain,
    Undef,
    Doubtful,
    Poison,
    /// The first byte of an entry of [`Bytes::cells`], which counts only while all its other bytes are `Tail`.
    Head,
    Tail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
struct Byte {
    bits: u8,
    unknown: u8,
    /// The unknown bits that are `undef` or poison. Where values share a byte, the others may be merely open.
    undefined: u8,
    state: State,
}

const UNDEF: Byte = Byte { bits: 0, unknown: u8::MAX, undefined: u8::MAX, state: State::Undef };

impl Byte {
    fn fixed(bits: u8) -> Self {
        Self { bits, unknown: 0, undefined: 0, state: State::Plain }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bytes {
    bytes: Vec<Byte>,
    /// Addresses and sets of values by their first byte, each with its length.
    cells: FxHashMap<usize, (usize, Cell)>,
}

impl Bytes {
    pub(crate) fn fixed(bytes: &[u8]) -> Self {
        Self { bytes: bytes.iter().map(|&bits| Byte::fixed(bits)).collect(), cells: FxHashMap::default() }
    }

    pub(crate) fn undef(length: usize) -> Self {
        Self { bytes: vec![UNDEF; length], cells: FxHashMap::default() }
    }

    /// Becomes so many `undef` bytes.
    #[inline(always)]
    pub(crate) fn reset(&mut self, length: usize) {
        if !self.cells.is_empty() {
            self.cells.clear();
        }
        self.bytes.clear();
        self.bytes.resize(length, UNDEF);
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Sets `width` bits at a bit offset. Bytes that it covers only in part must not have been put before, except by
    /// their other parts.
    #[inline(always)]
    pub(crate) fn put(&mut self, offset: usize, width: u32, cell: Cell) {
        match cell {
            Cell::Fixed(bits) if is_whole_bytes(offset, width) => {
                let (bytes, new) = (&mut self.bytes[span(offset, width)], bits.to_le_bytes().map(Byte::fixed));
                copy_few(bytes, &new[..bytes.len()]);
            }
            _ => self.put_loose(offset, width, cell),
        }
    }

    fn put_loose(&mut self, offset: usize, width: u32, cell: Cell) {
        let known = cell.known(width);
        let state = match cell {
            Cell::Poison => State::Poison,
            Cell::Doubtful => State::Doubtful,
            _ if known.undef => State::Undef,
            _ => State::Plain,
        };
        for (index, byte) in self.bytes[span(offset, width)].iter_mut().enumerate() {
            let slice = |bits: u64| (u128::from(bits) << (offset % 8) >> (8 * index)) as u8;
            let covered = slice(mask(width));
            byte.state = if covered == u8::MAX { state } else { state.max(byte.state) };
            byte.bits = byte.bits & !covered | slice(known.bits);
            byte.unknown = byte.unknown & !covered | slice(known.unknown);
            let undefined = if matches!(state, State::Undef | State::Poison) { known.unknown } else { 0 };
            byte.undefined = byte.undefined & !covered | slice(undefined);
            if byte.unknown == 0 {
                byte.state = State::Plain;
            }
        }
        if is_whole_bytes(offset, width) && matches!(cell, Cell::Address(_) | Cell::Few(_) | Cell::Between(_)) {
            let range = span(offset, width);
            self.bytes[range.clone()].iter_mut().for_each(|byte| byte.state = State::Tail);
            self.bytes[range.start].state = State::Head;
            self.cells.insert(range.start, (range.len(), cell));
        }
    }

    /// The `width` bits at a bit offset.
    #[inline(always)]
    pub(crate) fn get(&self, offset: usize, width: u32) -> Cell {
        let bytes = &self.bytes[span(offset, width)];
        let gather = |bytes: &[Byte]| {
            bytes
                .iter()
                .rev()
                .fold((0, 0), |(bits, unknown), byte| (bits << 8 | u64::from(byte.bits), unknown | byte.unknown))
        };
        // The compiler unrolls the commonest size.
        let (bits, unknown) = if bytes.len() == 4 { gather(&bytes[..4]) } else { gather(bytes) };
        if is_whole_bytes(offset, width) && unknown == 0 {
            return Cell::Fixed(bits);
        }
        self.get_loose(offset, width)
    }

    fn get_loose(&self, offset: usize, width: u32) -> Cell {
        let bytes = &self.bytes[span(offset, width)];
        if let Some((length, cell)) = self.cell_at(offset / 8)
            && is_whole_bytes(offset, width)
            && length == bytes.len()
        {
            return cell;
        }
        let gather = |field: fn(&Byte) -> u8| {
            let all = bytes.iter().rev().fold(0, |all, byte| all << 8 | u128::from(field(byte)));
            (all >> (offset % 8)) as u64 & mask(width)
        };
        let unknown = gather(|byte| byte.unknown);
        match bytes.iter().map(|byte| byte.state).filter(|&state| state <= State::Poison).max() {
            Some(State::Poison) if unknown != 0 => Cell::Poison,
            Some(State::Doubtful) if unknown != 0 => Cell::Doubtful,
            state => Partial::new(gather(|byte| byte.bits), unknown, state == Some(State::Undef)).into(),
        }
    }

    /// Whether the padding after a part has a bit set, which no store of that part's type leaves behind.
    #[inline]
    pub(crate) fn has_foreign_padding(&self, part: &Part) -> bool {
        part.padding != 0 && self.bytes[(part.offset + part.width as usize) / 8].bits >> (8 - part.padding) != 0
    }

    fn cell_at(&self, start: usize) -> Option<(usize, Cell)> {
        if self.bytes[start].state != State::Head {
            return None;
        }
        let &(length, cell) = self.cells.get(&start)?;
        let rest = self.bytes.get(start + 1..start + length)?;
        rest.iter().all(|byte| byte.state == State::Tail).then_some((length, cell))
    }

    /// Copies a range of `from` to `start`. Of a cell that the range cuts, only the known bits arrive.
    #[inline(always)]
    pub(crate) fn copy(&mut self, start: usize, from: &Self, range: Range<usize>) {
        if from.cells.is_empty() {
            copy_few(&mut self.bytes[start..][..range.len()], &from.bytes[range]);
        } else {
            self.copy_with_cells(start, from, range);
        }
    }

    fn copy_with_cells(&mut self, start: usize, from: &Self, range: Range<usize>) {
        let mut cell_end = 0;
        for (index, source) in (start..).zip(range.clone()) {
            let mut byte = from.bytes[source];
            if byte.state >= State::Head {
                match from.cell_at(source) {
                    Some((length, cell)) if source + length <= range.end => {
                        self.cells.insert(index, (length, cell));
                        cell_end = source + length;
                    }
                    _ if source >= cell_end => byte.state = State::Plain,
                    _ => {}
                }
            }
            self.bytes[index] = byte;
        }
    }

    /// Whether [`Self::copy`] would change nothing.
    #[inline]
    pub(crate) fn holds(&self, start: usize, from: &Self, range: Range<usize>) -> bool {
        (start..).zip(range).all(|(index, source)| {
            self.bytes[index] == from.bytes[source] && self.cell_at(index) == from.cell_at(source)
        })
    }

    pub(crate) fn expected(&self, range: Range<usize>) -> Expected {
        let bytes = &self.bytes[range.clone()];

        let mut expected = Expected {
            bytes: bytes.iter().map(|byte| byte.bits).collect(),
            known: bytes.iter().map(|byte| !byte.unknown).collect(),
            undefined: bytes.iter().map(|byte| byte.undefined).collect(),
            allowances: Vec::new(),
        };
        for (offset, start) in range.clone().enumerate().take_while(|_| !self.cells.is_empty()) {
            if let Some((length, cell)) = self.cell_at(start)
                && start + length <= range.end
                && let Some(allowance) = cell.allowance(length as u32 * 8)
            {
                expected.bytes[offset..][..length].copy_from_slice(&allowance.example().to_le_bytes()[..length]);
                expected.allowances.push((offset, allowance));
            }
        }
        expected
    }
}

/// `copy_from_slice`, without a call for the sizes of scalars.
#[inline(always)]
fn copy_few(to: &mut [Byte], from: &[Byte]) {
    match *from {
        [only] => to[0] = only,
        [_, _] => to[..2].copy_from_slice(from),
        [_, _, _, _] => to[..4].copy_from_slice(from),
        [_, _, _, _, _, _, _, _] => to[..8].copy_from_slice(from),
        _ => to.copy_from_slice(from),
    }
}

#[inline]
fn is_whole_bytes(offset: usize, width: u32) -> bool {
    offset.is_multiple_of(8) && width.is_multiple_of(8)
}

#[inline]
fn span(offset: usize, width: u32) -> Range<usize> {
    offset / 8..(offset + width as usize).div_ceil(8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_bit_beside_padding_is_not_undefined() {
        let mut bytes = Bytes::undef(1);
        bytes.put(0, 1, Cell::unknown(1));
        bytes.put(1, 1, Cell::Fixed(1));
        let expected = bytes.expected(0..1);
        assert_eq!((expected.known[0], expected.undefined[0]), (0b10, 0b1111_1100));
    }
}
