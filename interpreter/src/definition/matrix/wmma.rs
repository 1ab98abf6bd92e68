//! The matrix products of `llvm.amdgcn.wmma` and `swmmac`, by chapter 7 of the RDNA manuals.

use std::cell::LazyCell;

use wavediff_ir::{FactorFormat, FloatKind, Scalar, Wmma, WmmaForm, WmmaOperands};

use super::{Element, Lines};
use crate::compute::{Context, Operand};
use crate::definition::dot_product::{Adder, Factor, sum_in, unbounded};
use crate::fast_path::matrix::Sums;
use crate::stop::{Result, Stop};
use crate::value::{Cell, Column, SmallFormat, lanes_of, mask, signed};

const SIZE: usize = Wmma::SIZE as usize;

/// One call.
struct Product<'a> {
    shape: Wmma,
    form: WmmaForm,
    at: WmmaOperands,
    args: &'a [Operand<'a>],
    context: Context,
}

pub(crate) fn multiply_add(
    shape: Wmma,
    args: &[Operand<'_>],
    lanes: u32,
    context: Context,
    out: &mut [Column],
) -> Result {
    let at = shape.operands();
    let types = [at.factors[0], at.factors[1], at.addend].map(|position| args[position].ty);
    let Some(form) = shape.form(types).filter(|form| form.lanes == lanes) else {
        return Err(Stop::Unsupported(format!("a matrix product whose operands are not those of a wave of {lanes}")));
    };
    if context.active != mask(lanes) {
        // The instruction reads and writes every lane, active or not.
        let what = "a matrix product that reads inactive lanes";
        return Err(Stop::CannotJudge(what, context.active.trailing_zeros() as usize));
    }
    Product { shape, form, at, args, context }.compute(out);
    Ok(())
}

impl Product<'_> {
    fn flag(&self, position: Option<usize>) -> bool {
        position.is_some_and(|position| self.args[position].immediate(self.context.active) != 0)
    }

    /// How many elements of one line of A or B a lane holds.
    fn share(&self, side: usize) -> usize {
        (self.shape.stored()[side] / self.shape.groups(self.form)[side]) as usize
    }

    /// The lane and the item of each element of each line. They are in the order of the lanes, which is not that of k,
    /// but is the same for A and B.
    fn places(&self, side: usize) -> impl Iterator<Item = (usize, usize)> {
        let (stored, share) = (self.shape.stored()[side] as usize, self.share(side));
        (0..SIZE).flat_map(move |line| (0..stored).map(move |k| (k / share * SIZE + line, k % share)))
    }

    fn lines(&self, side: usize) -> Lines {
        let (operand, bits) = (self.args[self.at.factors[side]], self.shape.element.bits());
        let element = match (self.shape.formats[side], self.shape.element) {
            (FactorFormat::Fp8, _) => Element::Small(SmallFormat::fp8(true)),
            (FactorFormat::Bf8, _) => Element::Small(SmallFormat::bf8(true)),
            (_, Scalar::Float(kind)) => Element::Float(kind),
            _ => Element::Integer { bits, is_signed: self.flag(self.at.signs.map(|signs| signs[side])) },
        };
        let copies = if self.form.repeats { self.form.lanes as usize / SIZE } else { 1 };
        // Nothing says what becomes of an element whose copies differ.
        let agreed = |first, other| if first == other { first } else { unbounded(&[first, other], bits) };
        let cell = |(lane, item)| {
            (1..copies)
                .map(|copy| operand.item(lane + copy * SIZE, item, bits))
                .fold(operand.item(lane, item, bits), agreed)
        };
        let depth = self.shape.stored()[side] as usize;
        Lines { element, depth, cells: self.places(side).map(cell).collect(), scales: Vec::new() }
    }

    /// For each element of a sparse A, the element of B's line that it meets. The two indices of a pair must rise.
    fn partners(&self, indices: Operand<'_>) -> Vec<Option<usize>> {
        let (groups, share) = (self.shape.groups(self.form)[0] as usize, self.share(1));
        let partner = |(lane, item): (usize, usize)| {
            let pair = indices.item(lane, item / 2, 4).fixed().filter(|pair| pair & 3 < pair >> 2)?;
            let k = item / 2 * 4 + (pair as usize >> (item % 2 * 2) & 3);
            // Where A fills only 32 lanes of 64, the rest of B lies 32 lanes further on.
            Some((lane / SIZE + k / share * groups) * share + k % share)
        };
        self.places(0).map(partner).collect()
    }

    /// The row of which a lane holds this element of C and D. Its column is its place among 16 lanes.
    fn row_of(&self, lane: usize, element: usize) -> usize {
        match self.form.repeats {
            true => element * (self.form.lanes as usize / SIZE) + lane / SIZE,
            false => lane / SIZE % 2 * 8 + lane / 32 * 4 + element,
        }
    }

    fn compute(&self, out: &mut [Column]) {
        let [left, right] = [0, 1].map(|side| self.lines(side));
        let [of_left, of_right] = [&left, &right].map(Lines::factors);
        let [taint_of_left, taint_of_right] = [&left, &right].map(|side| LazyCell::new(|| side.taints()));
        let partners = self.at.indices.map(|position| self.partners(self.args[position]));
        let (width, clamps, adder) = (self.shape.sum.bits(), self.flag(self.at.clamp), Adder::of(self.context));
        let (step, half) = (if self.form.repeats { 32 / width as usize } else { 1 }, self.flag(self.at.high).into());
        let is_plain = partners.is_none() && self.shape.sum == Scalar::Float(FloatKind::Single);
        let sums = Sums::new([&of_left, &of_right], left.depth, adder, self.context.fast_paths && is_plain);
        let mut chosen = Vec::new();
        for (item, (out, addends)) in out.iter_mut().zip(self.args[self.at.addend].parts).enumerate() {
            if item % step != half {
                match self.shape.is_tied {
                    true => out.copy(addends, self.context.active, 0),
                    false => out.fill(Cell::undef(width)),
                }
                continue;
            }
            let lines_of = |lane| (self.row_of(lane, item / step), lane % SIZE);
            let done = sums.as_ref().map_or(0, |sums| sums.add(addends, self.form.lanes as usize, lines_of, out));
            for lane in lanes_of(self.context.active & !done) {
                let ((row, column), addend) = (lines_of(lane), addends.get(lane));
                let (own, mut line) = (row * left.depth..(row + 1) * left.depth, &of_right[column * right.depth..]);
                if let Some(partners) = &partners {
                    chosen.clear();
                    chosen.extend(partners[own.clone()].iter().map(|k| k.map_or(Factor::UNKNOWN, |k| line[k])));
                    line = &chosen;
                }
                let pairs = of_left[own].iter().zip(line);
                let sum = match self.shape.sum {
                    Scalar::Float(kind) => sum_in(kind, pairs, addend, adder),
                    _ => integer_sum(pairs, addend, clamps),
                };
                let open = || unbounded(&[addend, taint_of_left[row], taint_of_right[column]], width);
                out.set(lane, sum.map_or_else(open, |sum| sum.computed_from(&[addend], width)));
            }
        }
    }
}

/// Chips saturate after every few products, so a clamped sum is known only where no order of its terms matters.
fn integer_sum<'a>(pairs: impl Iterator<Item = (&'a Factor, &'a Factor)>, addend: Cell, clamps: bool) -> Option<Cell> {
    let (start, mut gains, mut losses) = (signed(addend.fixed()?, 32), 0, 0);
    for product in pairs.map(|(a, b)| a.middle * b.middle) {
        let product = (!product.is_nan()).then_some(product as i64)?;
        (gains, losses) = (gains + product.max(0), losses + product.min(0));
    }
    let (sum, fits) = (start + gains + losses, |number: i64| i32::try_from(number).is_ok());
    let sum = match clamps && !(fits(start + gains) && fits(start + losses)) {
        false => sum,
        true => (gains == 0 || losses == 0).then(|| sum.clamp(i32::MIN.into(), i32::MAX.into()))?,
    };
    Some(Cell::Fixed(sum as u64 & mask(32)))
}
