//! Where the elements of a matrix product lie among the lanes, by chapter 7 of the CDNA manuals.

use wavediff_ir::MatrixShape;

use crate::LANES;

/// The most bits of consecutive elements that a lane holds. The rest of its share comes after all other lanes'.
const RUN_BITS: usize = 128;

/// A product's dimensions. A *line* is a row of A or a column of B, numbered through all blocks.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) size: usize,
    pub(super) lines: usize,
    /// How many rows of a column of C and D lie next to each other in one lane.
    rows_together: usize,
}

impl Layout {
    pub(super) fn new(shape: MatrixShape) -> Self {
        let rows_together = if shape.element.bits() == 64 { 1 } else { 4 };
        Self { size: shape.size as usize, lines: (shape.size * shape.blocks) as usize, rows_together }
    }

    /// The lane and the item of each element of each line, where lines have `depth` elements of so many bits.
    pub(super) fn places(self, depth: usize, bits: u32) -> impl Iterator<Item = (usize, usize)> {
        let lanes_per_line = LANES / self.lines;
        let per_lane = depth / lanes_per_line;
        let run = if bits < 8 { per_lane } else { per_lane.min(RUN_BITS / bits as usize) };
        let place = |k: usize| (self.lines * (k / run % lanes_per_line), k / (run * lanes_per_line) * run + k % run);
        let of_first: Vec<_> = (0..depth).map(place).collect();
        let mut all = Vec::with_capacity(self.lines * depth);
        (0..self.lines).for_each(|line| all.extend(of_first.iter().map(|&(lane, item)| (lane + line, item))));
        all.into_iter()
    }

    /// The lines of A and of B whose product an item of a lane's share of D is.
    pub(super) fn lines_of(self, lane: usize, item: usize) -> (usize, usize) {
        let (size, together) = (self.size, self.rows_together);
        if together == 1 {
            // The manuals' formula puts each block of doubles in lanes of its own. AMD's matrix instruction calculator
            // interleaves them, as the factors are.
            let column = lane % self.lines;
            return (column / size * size + item * (LANES / self.lines) + lane / self.lines, column);
        }
        let row = together * (item / together * (LANES / size) + lane / size) + item % together;
        (row, row / size * size + lane % size)
    }
}

/// The lane whose share of B the `blgp` pattern gives to `lane`.
pub(super) fn regrouped(pattern: usize, lane: usize) -> usize {
    match pattern {
        0 => lane,
        1 => lane & 31,
        2 => lane | 32,
        3 => (lane + 16) & 63,
        _ => (pattern - 4) << 4 | lane & 15,
    }
}
