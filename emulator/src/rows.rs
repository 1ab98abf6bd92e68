//! A wave's vector registers, and after them the rows in which the vector ALU keeps values on their way.

use std::ops::{Deref, DerefMut, RangeInclusive};

use wavediff_isa::LaneMask;

use crate::{LANES, Lanes};

/// The lanes of a small wave. The rest of each row then means nothing.
pub(crate) const WAVE32: usize = 32;
/// The registers in each vector file.
pub(crate) const FILE_ROWS: usize = 256;
/// The most sources that an operation has.
pub(crate) const SOURCES: usize = 4;
/// The pairs of rows that each source has for values that are the same in all lanes.
pub(crate) const BROADCASTS: usize = 8;

/// The commonest constants, which have rows of their own after the VGPRs and the AGPRs.
const SMALL_INTEGERS: RangeInclusive<i32> = -16..=64;
const SMALL_FLOATS: [f32; 8] = [0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0];
const INTEGERS: usize = 2 * FILE_ROWS;
const FLOATS: usize = INTEGERS + (*SMALL_INTEGERS.end() - *SMALL_INTEGERS.start() + 1) as usize;
/// Rows for other scalars. Those of their lanes that the wave has are always all equal.
pub(crate) const BROADCAST: usize = FLOATS + SMALL_FLOATS.len();
/// Rows for the scalars of the fast path's inline operations, which fill them before each use.
pub(crate) const INLINE_BROADCAST: usize = BROADCAST + 2 * SOURCES * BROADCASTS;
pub(crate) const INLINE_BROADCASTS: usize = 24;
/// A pair of rows for each source, once it has been modified.
pub(crate) const STAGED: usize = INLINE_BROADCAST + INLINE_BROADCASTS;
/// The old value of a register that both parts of a VOPD instruction need.
pub(crate) const SAVED: usize = STAGED + 2 * SOURCES;
/// A pair of rows for a result that cannot go straight to its register.
pub(crate) const RESULT: usize = SAVED + 2;

type All = [Lanes; RESULT + 2];

/// Aligned, so that no load of the host's straddles two cache lines.
#[derive(Clone, PartialEq, Eq)]
#[repr(align(64))]
struct Aligned(All);

/// On the heap: held by value, the rows would swell each frame into which the making of a wave is inlined.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Rows(Box<Aligned>);

impl Default for Rows {
    #[inline(never)]
    fn default() -> Self {
        let mut rows = Self(Box::new(Aligned([[0; LANES]; _])));
        let constants = SMALL_INTEGERS.map(i32::cast_unsigned).chain(SMALL_FLOATS.map(f32::to_bits));
        rows[INTEGERS..].iter_mut().zip(constants).for_each(|(row, constant)| row.fill(constant));
        rows
    }
}

/// The row that always has these bits in every lane, if there is one.
pub(crate) fn constant_row(bits: u32) -> Option<usize> {
    match bits.cast_signed() {
        value if SMALL_INTEGERS.contains(&value) => Some(INTEGERS + (value - SMALL_INTEGERS.start()) as usize),
        _ => SMALL_FLOATS.iter().position(|float| float.to_bits() == bits).map(|index| FLOATS + index),
    }
}

impl Deref for Rows {
    type Target = All;

    #[inline(always)]
    fn deref(&self) -> &All {
        &self.0.0
    }
}

impl DerefMut for Rows {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut All {
        &mut self.0.0
    }
}

impl Rows {
    /// A row and the next.
    #[inline]
    pub(crate) fn pair(&mut self, first: usize) -> &mut [Lanes; 2] {
        self[first..].first_chunk_mut().expect("every row that starts a value has one after it")
    }

    /// Readies the rows for a wave of another size.
    #[cold]
    pub(crate) fn clear_broadcasts(&mut self) {
        self[BROADCAST..INLINE_BROADCAST].fill([0; LANES]);
    }

    /// Copies the lanes of `mask` from one row to another.
    #[inline(always)]
    pub(crate) fn copy_lanes<const N: usize>(&mut self, to: usize, from: usize, mask: LaneMask) {
        if let Ok([to, from]) = self.get_disjoint_mut([to, from]) {
            blend::<N>(to, from, mask);
        }
    }
}

/// The part of a row that a wave of `N` lanes uses.
#[inline(always)]
pub(crate) fn first_lanes<const N: usize>(row: &mut Lanes) -> &mut [u32; N] {
    row.first_chunk_mut().expect("no wave is longer than a row")
}

/// Every lane of a row.
pub(crate) const ALL_LANES: LaneMask = LaneMask::first(LANES as u32);

/// A lane's bit of a mask. Testing its halves against a table is what every host's vector unit does well.
#[inline(always)]
pub(crate) fn has_lane(LaneMask(mask): LaneMask, lane: usize) -> bool {
    const BITS: [Lanes; 2] = {
        let (mut bits, mut lane) = ([[0; LANES]; 2], 0);
        while lane < LANES {
            bits[lane / 32][lane] = 1 << (lane % 32);
            lane += 1;
        }
        bits
    };
    mask as u32 & BITS[0][lane] | (mask >> 32) as u32 & BITS[1][lane] != 0
}

/// Replaces the lanes of `mask`, among the first `N`.
#[inline(always)]
pub(crate) fn blend<const N: usize>(row: &mut Lanes, values: &Lanes, mask: LaneMask) {
    if LaneMask::first(N as u32).without(mask).is_empty() {
        row[..N].copy_from_slice(&values[..N]);
        return;
    }
    for lane in 0..N {
        let taken = u32::from(has_lane(mask, lane)).wrapping_neg();
        row[lane] = values[lane] & taken | row[lane] & !taken;
    }
}
