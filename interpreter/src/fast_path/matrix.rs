//! The bounds on a matrix product's sums in single precision, for a register of sums at once.
//!
//! It makes the operations of [`any_order`](crate::definition::dot_product::any_order) in the same order, so that the
//! bounds are the same to the bit.

use multiversion::multiversion;

use crate::LANES;
use crate::definition::dot_product::{Adder, Factor, UNIT_OF_RANGE, UNIT_OF_ZERO};
use crate::value::{Column, lanes_where, mask};

/// In every shape, so many lanes in a row hold one row's sums for neighbouring columns.
const QUAD: usize = 4;
const EPSILON: f64 = f32::EPSILON as f64;
const LEAST_NORMAL: f64 = f32::MIN_POSITIVE as f64;

/// The fields of several [`Factor`]s, side by side.
#[derive(Clone, Copy)]
struct Factors<const COUNT: usize> {
    middle: [f64; COUNT],
    radius: [f64; COUNT],
    reach: [f64; COUNT],
    unit: [f64; COUNT],
}

/// The factors of one dense product.
pub(crate) struct Sums<'a> {
    rows: &'a [Factor],
    /// For each four columns, their elements by k.
    columns: Vec<Factors<QUAD>>,
    depth: usize,
    is_biased: bool,
}

impl<'a> Sums<'a> {
    /// `None` unless it `applies`, and to this adder. The rows of A and the columns of B have `depth` elements each.
    pub(crate) fn new([rows, columns]: [&'a [Factor]; 2], depth: usize, adder: Adder, applies: bool) -> Option<Self> {
        if !applies || adder == Adder::Short {
            return None;
        }
        let quad = |index: usize| {
            let first = index / depth * QUAD * depth + index % depth;
            let each = |field: fn(&Factor) -> f64| std::array::from_fn(|line| field(&columns[first + line * depth]));
            Factors {
                middle: each(|it| it.middle),
                radius: each(|it| it.radius),
                reach: each(|it| it.reach),
                unit: each(|it| it.unit),
            }
        };
        let columns = (0..columns.len() / QUAD).map(quad).collect();
        Some(Self { rows, columns, depth, is_biased: adder == Adder::Biased })
    }

    /// Adds to each of the first `lanes` the product of the row and the column that `lines_of` gives for it. Returns the
    /// lanes that are done: those whose addend is a number or a plain range, and whose sums are finite.
    pub(crate) fn add(
        &self,
        addends: &Column,
        lanes: usize,
        lines_of: impl Fn(usize) -> (usize, usize),
        out: &mut Column,
    ) -> u64 {
        let mut starts = [(0, 0); LANES / QUAD];
        for (quad, start) in starts[..lanes / QUAD].iter_mut().enumerate() {
            let (row, column) = lines_of(quad * QUAD);
            *start = (row * self.depth, column / QUAD * self.depth);
        }
        add(self, &starts[..lanes / QUAD], addends, out) & mask(lanes as u32)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn add(sums: &Sums<'_>, starts: &[(usize, usize)], addends: &Column, out: &mut Column) -> u64 {
    let (ends, plain) = addends.singles();
    // The terms so far: `reach` is the sum of their magnitudes.
    let (mut terms, mut nonzero) = (first_terms(&ends), [0.0; LANES]);
    for (quad, &(row, column)) in starts.iter().enumerate() {
        let take = |all: &[f64; LANES]| all.as_chunks::<QUAD>().0[quad];
        let [mut middle, mut radius, mut reach, mut unit] =
            [take(&terms.middle), take(&terms.radius), take(&terms.reach), take(&terms.unit)];
        let mut count = reach;
        count.iter_mut().for_each(|reach| *reach = one_unless_zero(*reach));
        for (a, b) in sums.rows[row..][..sums.depth].iter().zip(&sums.columns[column..]) {
            for at in 0..QUAD {
                let (own_reach, own_unit) = (a.reach * b.reach[at], a.unit * b.unit[at]);
                middle[at] += a.middle * b.middle[at];
                radius[at] += a.radius * b.reach[at] + b.radius[at] * a.middle.abs();
                reach[at] += own_reach;
                count[at] += one_unless_zero(own_reach);
                unit[at] = if own_unit < unit[at] { own_unit } else { unit[at] };
            }
        }
        let put = |all: &mut [f64; LANES], own| all.as_chunks_mut::<QUAD>().0[quad] = own;
        put(&mut terms.middle, middle);
        put(&mut terms.radius, radius);
        put(&mut terms.reach, reach);
        put(&mut terms.unit, unit);
        put(&mut nonzero, count);
    }
    let (mut ranks, all) = ([[0; LANES]; 2], (sums.depth + 1) as f64);
    for (lane, nonzero) in nonzero.into_iter().enumerate() {
        let (middle, radius, reach, unit) =
            (terms.middle[lane], terms.radius[lane], terms.reach[lane], terms.unit[lane]);
        let is_exact = (unit >= LEAST_NORMAL) & (reach < 2.0 * unit / EPSILON);
        let roundings = if is_exact { 0.0 } else { nonzero };
        let roundings = if sums.is_biased & (nonzero != 0.0) { all } else { roundings };
        let error = roundings * (reach * EPSILON + LEAST_NORMAL);
        (ranks[0][lane], ranks[1][lane]) = enclosing(middle - radius - error, middle + radius + error);
    }
    out.fill_with_singles(&ranks);
    plain & lanes_where(|lane| terms.reach[lane] <= f64::from(f32::MAX) / 2.0)
}

#[inline(always)]
fn one_unless_zero(number: f64) -> f64 {
    if number != 0.0 { 1.0 } else { 0.0 }
}

/// The addends as terms. One that is not finite has no finite reach.
#[inline(always)]
fn first_terms([lows, highs]: &[[f32; LANES]; 2]) -> Factors<LANES> {
    let mut terms = Factors { middle: [0.0; LANES], radius: [0.0; LANES], reach: [0.0; LANES], unit: [0.0; LANES] };
    for lane in 0..LANES {
        let (low, high) = (f64::from(lows[lane]), f64::from(highs[lane]));
        let reach = if low.abs() > high.abs() { low.abs() } else { high.abs() };
        let rest = reach.to_bits() & reach.to_bits().wrapping_sub(1);
        let lowest_bit = if reach.to_bits() << 12 == 0 { reach } else { reach - f64::from_bits(rest) };
        let unit = if low == high { lowest_bit } else { UNIT_OF_RANGE };
        (terms.middle[lane], terms.radius[lane]) = ((low + high) / 2.0, (high - low) / 2.0);
        (terms.reach[lane], terms.unit[lane]) = (reach, if reach == 0.0 { UNIT_OF_ZERO } else { unit });
    }
    terms
}

/// The ranks of the smallest range of singles around two numbers. A zero at its end has either sign.
#[inline(always)]
fn enclosing(low: f64, high: f64) -> (i32, i32) {
    let rank = |single: f32| single.to_bits() as i32 ^ (single.to_bits() as i32 >> 31 & i32::MAX);
    let least = rank(low as f32).wrapping_sub((f64::from(low as f32) > low).into());
    let greatest = rank(high as f32).wrapping_add((f64::from(high as f32) < high).into());
    (if least == 0 { -1 } else { least }, if greatest == -1 { 0 } else { greatest })
}
