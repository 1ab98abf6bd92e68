//! Up to 64 bits of a value in every lane of a wave.

use multiversion::multiversion;
use wavediff_ir::FloatKind;

use super::{Address, Cell, Format};
use crate::LANES;

/// The cells of 64 lanes. A lane is in at most one of the masks, and is [`Cell::Fixed`] if in none.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    /// Zero-extended in a fixed lane, an [`Address`] in an address lane, two ranks in a ranged one, and else arbitrary.
    pub(crate) bits: [u64; LANES],
    pub(crate) poison: u64,
    pub(crate) address: u64,
    /// The lanes that hold any other cell.
    pub(crate) open: u64,
    /// Which of the open lanes hold a plain range of singles, as accumulators do. The others' cells are in `cells`,
    /// which is five times as much to copy.
    ranged: u64,
    cells: Option<Box<[Cell; LANES]>>,
}

impl Default for Column {
    fn default() -> Self {
        Self { bits: [0; LANES], poison: 0, address: 0, open: 0, ranged: 0, cells: None }
    }
}

impl Column {
    /// The lanes that are not fixed.
    #[inline]
    pub(crate) fn loose(&self) -> u64 {
        self.poison | self.address | self.open
    }

    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Cell {
        match &self.cells {
            _ if self.loose() >> lane & 1 == 0 => Cell::Fixed(self.bits[lane]),
            _ if self.address >> lane & 1 != 0 => Cell::Address(Address(self.bits[lane])),
            _ if self.open >> lane & 1 == 0 => Cell::Poison,
            Some(cells) if self.ranged >> lane & 1 == 0 => cells[lane],
            _ => Cell::range_of_singles(self.bits[lane] as i32, (self.bits[lane] >> 32) as i32),
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, cell: Cell) {
        let bit = 1 << lane;
        self.fix(bit);
        match cell {
            Cell::Fixed(bits) => self.bits[lane] = bits,
            Cell::Poison => self.poison |= bit,
            Cell::Address(address) => (self.bits[lane], self.address) = (address.0, self.address | bit),
            _ => self.set_open(lane, &cell),
        }
    }

    #[inline]
    fn set_open(&mut self, lane: usize, cell: &Cell) {
        self.open |= 1 << lane;
        match cell.plain_range() {
            Some((FloatKind::Single, low, high)) => {
                (self.bits[lane], self.ranged) = (join_ranks(low as i32, high as i32), self.ranged | 1 << lane);
            }
            _ => (self.cells_mut()[lane], self.ranged) = (*cell, self.ranged & !(1 << lane)),
        }
    }

    /// Each lane's least and greatest single, and the lanes of which that says all.
    #[inline(always)]
    pub(crate) fn singles(&self) -> ([[f32; LANES]; 2], u64) {
        let (ranged, mut lows, mut highs) = (self.open & self.ranged, [0.0; LANES], [0.0; LANES]);
        for (lane, &bits) in self.bits.iter().enumerate() {
            // A negative number's rank is its magnitude inverted.
            let of_rank = |rank: i32| rank ^ (rank >> 31 & i32::MAX);
            let (low, high) = (bits as i32, (bits >> 32) as i32);
            let (low, high) = if ranged >> lane & 1 != 0 { (of_rank(low), of_rank(high)) } else { (low, low) };
            (lows[lane], highs[lane]) = (f32::from_bits(low as u32), f32::from_bits(high as u32));
        }
        ([lows, highs], ranged | !self.loose())
    }

    /// Gives each lane the singles from one [rank](Format::rank) to another.
    #[inline(always)]
    pub(crate) fn fill_with_singles(&mut self, [low, high]: &[[i32; LANES]; 2]) {
        self.fill_with(|lane| match low[lane] == high[lane] {
            true => FloatKind::Single.at_rank(low[lane].into()),
            false => join_ranks(low[lane], high[lane]),
        });
        (self.open, self.ranged) = (lanes_where(|lane| low[lane] != high[lane]), u64::MAX);
    }

    fn cells_mut(&mut self) -> &mut [Cell; LANES] {
        self.cells.get_or_insert_with(|| Box::new([Cell::Poison; LANES]))
    }

    /// Declares that `bits` holds the value of these lanes.
    #[inline]
    pub(crate) fn fix(&mut self, lanes: u64) {
        (self.poison, self.address, self.open) = (self.poison & !lanes, self.address & !lanes, self.open & !lanes);
    }

    /// Gives every lane fixed bits.
    #[inline(always)]
    pub(crate) fn fill_with(&mut self, bits: impl Fn(usize) -> u64) {
        self.fix(u64::MAX);
        for lane in 0..LANES {
            self.bits[lane] = bits(lane);
        }
    }

    /// Gives every lane the same cell.
    pub(crate) fn fill(&mut self, cell: Cell) {
        match cell {
            Cell::Fixed(bits) => self.fill_with(|_| bits),
            Cell::Address(address) => {
                self.fill_with(|_| address.0);
                self.address = u64::MAX;
            }
            Cell::Poison => (self.poison, self.address, self.open) = (u64::MAX, 0, 0),
            _ => {
                self.cells_mut().fill(cell);
                (self.poison, self.address, self.open, self.ranged) = (0, 0, u64::MAX, 0);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn set_lanes(&mut self, lanes: u64, cell: Cell) {
        for lane in lanes_of(lanes) {
            self.set(lane, cell);
        }
    }

    /// Copies `lanes` and leaves `kept` alone. What becomes of other lanes is arbitrary.
    #[inline]
    pub(crate) fn copy(&mut self, from: &Self, lanes: u64, kept: u64) {
        if kept == 0 {
            self.bits = from.bits;
        } else {
            blend(&mut self.bits, &from.bits, lanes);
        }
        self.poison = self.poison & kept | from.poison & lanes;
        self.address = self.address & kept | from.address & lanes;
        self.open = self.open & kept | from.open & lanes;
        self.ranged = self.ranged & !lanes | from.ranged & lanes;
        if let (Some(cells), rest @ 1..) = (&from.cells, from.open & !from.ranged & lanes) {
            self.copy_cells(cells, rest);
        }
    }

    #[inline(never)]
    fn copy_cells(&mut self, from: &[Cell; LANES], lanes: u64) {
        let cells = self.cells_mut();
        lanes_of(lanes).for_each(|lane| cells[lane] = from[lane]);
    }

    /// Whether two lanes hold the same cell.
    #[inline(always)]
    pub(crate) fn has_same_in(&self, first: usize, second: usize) -> bool {
        let both = 1 << first | 1 << second;
        match &self.cells {
            _ if self.loose() & both == 0 || self.open & self.ranged & both == both => {
                self.bits[first] == self.bits[second]
            }
            Some(cells) if self.open & !self.ranged & both == both => cells[first] == cells[second],
            _ => self.get(first) == self.get(second),
        }
    }

    /// The cell that all of some lanes hold, if there is one.
    pub(crate) fn uniform(&self, lanes: u64) -> Option<Cell> {
        let first = self.get(lanes_of(lanes).next()?);
        let is_uniform = match first {
            Cell::Fixed(bits) => self.loose() & lanes == 0 && lanes_of(lanes).all(|lane| self.bits[lane] == bits),
            Cell::Address(first) => {
                lanes & !self.address == 0 && lanes_of(lanes).all(|lane| self.bits[lane] == first.0)
            }
            _ => lanes_of(lanes).all(|lane| self.get(lane) == first),
        };
        is_uniform.then_some(first)
    }

    /// The lanes whose `bits` are not zero.
    #[inline]
    pub(crate) fn nonzero(&self) -> u64 {
        !self.lanes_with(0)
    }

    /// The lanes that have these `bits`.
    #[inline]
    pub(crate) fn lanes_with(&self, bits: u64) -> u64 {
        lanes_equal(&self.bits, bits)
    }
}

#[inline(always)]
fn join_ranks(low: i32, high: i32) -> u64 {
    u64::from(low as u32) | u64::from(high as u32) << 32
}

#[multiversion(targets("x86_64+avx2"))]
fn lanes_equal(all: &[u64; LANES], bits: u64) -> u64 {
    lanes_where(|lane| all[lane] == bits)
}

#[multiversion(targets("x86_64+avx2"))]
fn blend(to: &mut [u64; LANES], from: &[u64; LANES], lanes: u64) {
    for lane in 0..LANES {
        let taken = (lanes >> lane & 1).wrapping_neg();
        to[lane] = from[lane] & taken | to[lane] & !taken;
    }
}

/// The lanes of a mask in rising order.
#[inline]
pub(crate) fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The mask of the lanes that pass a test.
#[inline(always)]
pub(crate) fn lanes_where(test: impl Fn(usize) -> bool) -> u64 {
    let mut passed = [0; LANES];
    for (lane, passed) in passed.iter_mut().enumerate() {
        *passed = u8::from(test(lane));
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes))
}
