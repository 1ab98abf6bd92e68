//! The matrix products of `llvm.amdgcn.mfma` and `smfmac`.
//!
//! Sums of bytes wrap, and sums of singles and doubles are a chain of fused multiply-adds. The others are
//! [bounded](super::dot_product).

mod layout;
pub(crate) mod wmma;

use std::cell::LazyCell;

use wavediff_ir::{FactorFormat, FloatKind, MatrixShape, Scalar};

use self::layout::{Layout, regrouped};
use super::dot_product::{Adder, Factor, any_order, unbounded};
use super::target::number;
use crate::LANES;
use crate::compute::{Context, Operand};
use crate::fast_path::matrix::Sums;
use crate::stop::{Result, Stop};
use crate::value::{Cell, Column, Format, Nans, SmallFormat, lanes_of, mask, scale_factor, signed};

/// How many elements of a line share a scale.
const SCALED_TOGETHER: usize = 32;
/// The bits of a single that `xf32` drops.
const XF32_DROPPED: u32 = 13;

/// What the elements of a factor are.
#[derive(Clone, Copy)]
enum Element {
    Integer { bits: u32, is_signed: bool },
    Float(FloatKind),
    Xf32,
    Small(SmallFormat),
}

/// A or B, line after line.
struct Lines {
    element: Element,
    depth: usize,
    cells: Vec<Cell>,
    /// The exponents that scale the cells, if any do.
    scales: Vec<Cell>,
}

/// The operands of one call, each lane's share in its place.
struct Product {
    sides: [Lines; 2],
    /// For each element of a sparse A, the element of B's line that it meets, if that is known.
    partners: Vec<Option<usize>>,
    negates_addend: bool,
}

pub(crate) fn multiply_add(shape: MatrixShape, args: &[Operand<'_>], context: Context, out: &mut [Column]) -> Result {
    if context.active != u64::MAX {
        // The instruction reads and writes every lane, active or not.
        let what = "a matrix product that reads inactive lanes";
        return Err(Stop::CannotJudge(what, context.active.trailing_zeros() as usize));
    }
    let layout = Layout::new(shape);
    let product = match shape.formats[0] {
        FactorFormat::Chosen => Product::scaled(shape, layout, args, context)?,
        _ if shape.is_sparse => Product::sparse(shape, layout, args, context),
        _ => Product::dense(shape, layout, args, context)?,
    };
    let [left, right] = &product.sides;
    let is_chain = matches!(left.element, Element::Float(FloatKind::Single | FloatKind::Double));
    let [of_left, of_right] = [left, right].map(|side| if is_chain { Vec::new() } else { side.factors() });
    let is_small_byte = |side: &Lines| matches!(side.element, Element::Small(SmallFormat { bits: 8, .. }));
    let adder =
        if context.ocp_floats && product.sides.iter().any(is_small_byte) { Adder::Short } else { Adder::Single };
    let [taint_of_left, taint_of_right] = [left, right].map(|side| LazyCell::new(|| side.taints()));
    let is_plain = !(is_chain || shape.is_sparse || matches!(left.element, Element::Integer { .. }));
    let sums = Sums::new([&of_left, &of_right], left.depth, adder, context.fast_paths && is_plain);
    let (width, mut chosen) = (args[2].scalar().bits(), Vec::new());
    for (item, out) in out.iter_mut().enumerate() {
        let lines_of = |lane| layout.lines_of(lane, item);
        let done = sums.as_ref().map_or(0, |sums| sums.add(&args[2].parts[item], LANES, lines_of, out));
        for lane in lanes_of(!done) {
            let (row, column) = lines_of(lane);
            let (a, b) = (row * left.depth..(row + 1) * left.depth, column * right.depth..(column + 1) * right.depth);
            let addend = args[2].parts[item].get(lane);
            let sum = match left.element {
                _ if Cell::poison_of(&[addend]).is_some() => None,
                Element::Float(kind) if is_chain => {
                    let addend = if product.negates_addend { negated(addend, kind) } else { addend };
                    fused_chain(kind, &left.cells[a], &right.cells[b], addend)
                        .filter(|sum| !context.clamps_overflow || sum.finite_ends(kind).is_some())
                }
                element => {
                    let mut line = &of_right[b];
                    if shape.is_sparse {
                        chosen.clear();
                        chosen
                            .extend(product.partners[a.clone()].iter().map(|k| k.map_or(Factor::UNKNOWN, |k| line[k])));
                        line = &chosen;
                    }
                    let pairs = of_left[a].iter().zip(line);
                    match element {
                        Element::Integer { .. } => wrapping_sum(pairs, addend, context.clamps_overflow),
                        _ => any_order(pairs, addend, adder),
                    }
                }
            };
            let open = || unbounded(&[addend, taint_of_left[row], taint_of_right[column]], width);
            out.set(lane, sum.map_or_else(open, |sum| sum.computed_from(&[addend], width)));
        }
    }
    Ok(())
}

impl Product {
    fn dense(shape: MatrixShape, layout: Layout, args: &[Operand<'_>], context: Context) -> Result<Self> {
        let [sharing_log, block, pattern] = [3, 4, 5].map(|index| args[index].immediate(context.active) as usize);
        let lines = |side: usize, source: &dyn Fn(usize) -> usize| {
            Lines::new(layout, Element::of(shape, side, context), shape.depth as usize, args[side], source)
        };
        if shape.element == Scalar::Float(FloatKind::Double) {
            if !context.negates_doubles && sharing_log | block | pattern != 0 {
                let what = "`cbsz`, `abid` or `blgp` on doubles before gfx942";
                return Err(Stop::Unsupported(what.into()));
            }
            let mut sides = [0, 1].map(|side| lines(side, &|lane| lane));
            for (_, side) in sides.iter_mut().enumerate().filter(|(side, _)| pattern >> side & 1 != 0) {
                side.cells.iter_mut().for_each(|cell| *cell = negated(*cell, FloatKind::Double));
            }
            return Ok(Self { sides, partners: Vec::new(), negates_addend: pattern & 4 != 0 });
        }
        if sharing_log > shape.blocks.ilog2() as usize || block >> sharing_log != 0 || pattern > 7 {
            return Err(Stop::CannotJudge("a matrix product with `cbsz`, `abid` or `blgp` out of range", 0));
        }
        let left = lines(0, &|lane| {
            // Each group of blocks has one whose A all take.
            let (first, line) = ((lane / layout.size) >> sharing_log << sharing_log, lane % layout.size);
            (first + block) * layout.size + line
        });
        Ok(Self {
            sides: [left, lines(1, &|lane| regrouped(pattern, lane))],
            partners: Vec::new(),
            negates_addend: false,
        })
    }

    /// Each element of A has two bits that say which of four elements of B it meets.
    fn sparse(shape: MatrixShape, layout: Layout, args: &[Operand<'_>], context: Context) -> Self {
        let stored = shape.depth as usize / 2;
        let lines =
            |side, depth| Lines::new(layout, Element::of(shape, side, context), depth, args[side], &|lane| lane);
        let per_lane = stored * layout.lines / LANES;
        let [sharing_log, block] = [4, 5].map(|index| args[index].immediate(context.active) as usize);
        let first = if sharing_log & 3 == 0 { block * per_lane % 16 } else { 0 };
        let partner = |(position, (lane, item)): (usize, (usize, usize))| {
            let index = args[3].item(lane, first + item, 2).fixed()?;
            Some(position % stored / 2 * 4 + index as usize)
        };
        let partners = layout.places(stored, shape.element.bits()).enumerate().map(partner).collect();
        Self { sides: [lines(0, stored), lines(1, 2 * stored)], partners, negates_addend: false }
    }

    fn scaled(shape: MatrixShape, layout: Layout, args: &[Operand<'_>], context: Context) -> Result<Self> {
        use SmallFormat as Small;
        let immediate = |index: usize| args[index].immediate(context.active) as usize;
        // A compiler that finds both scales to be zero takes them for constants, and so for none.
        let may_be_unscaled = [6, 8].iter().all(|&at| (0..LANES).all(|lane| args[at].parts[0].get(lane).may_be(0, 32)));
        let lines = |side: usize| {
            let formats = [Small::fp8(true), Small::bf8(true), Small::FP6, Small::BF6, Small::FP4];
            let fits = |format: &&Small| u64::from(format.bits) * SCALED_TOGETHER as u64 <= args[side].ty.bits();
            let Some(&format) = formats.get(immediate(3 + side)).filter(fits) else {
                return Err(Stop::Unsupported("a matrix product whose operand does not hold its format".into()));
            };
            let mut lines = Lines::new(layout, Element::Small(format), shape.depth as usize, args[side], &|lane| lane);
            let scale = |(lane, _)| match may_be_unscaled {
                true => Cell::unknown(8),
                false => args[6 + 2 * side].item(lane, immediate(5 + 2 * side) % 4, 8),
            };
            if !context.rewriting.drops_scales {
                lines.scales = layout.places(lines.depth / SCALED_TOGETHER, 8).map(scale).collect();
            }
            Ok(lines)
        };
        Ok(Self { sides: [lines(0)?, lines(1)?], partners: Vec::new(), negates_addend: false })
    }
}

impl Element {
    fn of(shape: MatrixShape, side: usize, context: Context) -> Self {
        match shape.formats[side] {
            FactorFormat::Plain => {
                shape.element.float_kind().map_or(Self::Integer { bits: 8, is_signed: true }, Self::Float)
            }
            FactorFormat::Xf32 => Self::Xf32,
            FactorFormat::Fp8 => Self::Small(SmallFormat::fp8(context.ocp_floats)),
            FactorFormat::Bf8 => Self::Small(SmallFormat::bf8(context.ocp_floats)),
            FactorFormat::Chosen => unreachable!("an operand says what it is"),
        }
    }

    fn bits(self) -> u32 {
        match self {
            Self::Integer { bits, .. } => bits,
            Self::Float(kind) => kind.bits(),
            Self::Xf32 => 32,
            Self::Small(format) => format.bits,
        }
    }

    /// `scale` is an exponent, which only small floats have.
    fn factor(self, cell: Cell, scale: Option<Cell>) -> Option<Factor> {
        Some(match self {
            Self::Integer { bits, is_signed } => {
                Factor::new([number(is_signed, cell.fixed()?, bits) as i32 as f64; 2].into(), 0.0)
            }
            Self::Float(kind) => Factor::flushable(cell, kind),
            // The manual says in one place that the mantissa is truncated, and in another that it is rounded.
            Self::Xf32 => {
                let cut = |number: f64, carry: u32| {
                    f64::from(f32::from_bits(((number as f32).to_bits() + carry) >> XF32_DROPPED << XF32_DROPPED))
                };
                let ((low, high), half) = (cell.finite_ends(FloatKind::Single)?, 1 << (XF32_DROPPED - 1));
                Factor::new(
                    (cut(low, 0).min(cut(low, half)), cut(high, 0).max(cut(high, half))),
                    f32::MIN_POSITIVE.into(),
                )
            }
            Self::Small(format) => {
                let (low, high) = format.finite_ends(cell)?;
                let exponents = scale.map_or(Some((127, 127)), |scale| scale.ends(8))?;
                let [least, greatest] = <[u64; 2]>::from(exponents).map(scale_factor);
                let ends = ((low * least).min(low * greatest), (high * least).max(high * greatest));
                greatest.is_finite().then(|| Factor::new(ends, format.least_normal() * greatest))?
            }
        })
    }
}

impl Lines {
    /// `source` gives the lane that stands in for a lane.
    fn new(layout: Layout, element: Element, depth: usize, operand: Operand, source: &dyn Fn(usize) -> usize) -> Self {
        let bits = element.bits();
        let cells = layout.places(depth, bits).map(|(lane, item)| operand.item(source(lane), item, bits)).collect();
        Self { element, depth, cells, scales: Vec::new() }
    }

    fn factors(&self) -> Vec<Factor> {
        let factor = |(index, &cell)| self.element.factor(cell, self.scales.get(index / SCALED_TOGETHER).copied());
        self.cells.iter().enumerate().map(|cell| factor(cell).unwrap_or(Factor::UNKNOWN)).collect()
    }

    /// For each line, a cell that is poison or `undef` if one of the line's is.
    fn taints(&self) -> Vec<Cell> {
        let mut scales = self.scales.chunks(self.depth.div_ceil(SCALED_TOGETHER));
        let taint = |line: &[Cell]| {
            let cells = line.iter().chain(scales.next().unwrap_or_default()).copied();
            let poison = cells.clone().find(|cell| matches!(cell, Cell::Poison | Cell::Doubtful));
            poison.or_else(|| cells.clone().find(|cell| cell.is_undef())).unwrap_or(Cell::Fixed(0))
        };
        self.cells.chunks(self.depth).map(taint).collect()
    }
}

fn negated(cell: Cell, kind: FloatKind) -> Cell {
    match (cell, cell.finite_ends(kind)) {
        (Cell::Fixed(bits), _) => Cell::Fixed(bits ^ kind.sign()),
        (_, Some((low, high))) => Cell::enclosing(kind, -high, -low),
        _ => unbounded(&[cell], kind.bits()),
    }
}

/// The manuals let `FP16_OVFL` clamp a sum that overflows, without saying at which step.
fn wrapping_sum<'a>(
    pairs: impl Iterator<Item = (&'a Factor, &'a Factor)>,
    addend: Cell,
    may_clamp: bool,
) -> Option<Cell> {
    let (start, products) = (signed(addend.fixed()?, 32) as f64, pairs.map(|(a, b)| a.middle * b.middle));
    let (sum, magnitude) = products.fold((start, start.abs()), |(sum, all), it| (sum + it, all + it.abs()));
    let is_known = !sum.is_nan() && (!may_clamp || magnitude <= i32::MAX.into());
    is_known.then(|| Cell::Fixed(sum as i64 as u64 & mask(32)))
}

/// Each step rises with the sum so far, and has its extremes at its factors' ends.
fn fused_chain(kind: FloatKind, left: &[Cell], right: &[Cell], addend: Cell) -> Option<Cell> {
    let step = |a: f64, b: f64, sum: f64| match kind {
        FloatKind::Double => libm::fma(a, b, sum),
        _ => libm::fmaf(a as f32, b as f32, sum as f32).into(),
    };
    let numbers = left.iter().zip(right).map(|(a, b)| Some((kind.decode(a.fixed()?), kind.decode(b.fixed()?))));
    if numbers.clone().all(|pair| pair.is_some()) {
        let chain = |start| numbers.clone().flatten().fold(kind.decode(start), |sum, (a, b)| step(a, b, sum));
        let cell = |sum: f64| if sum.is_nan() { Cell::nan(kind, Nans::Quiet) } else { Cell::Fixed(kind.encode(sum)) };
        let sums = addend.corners(kind).into_iter().map(|start| cell(chain(start)));
        return Some(Cell::join_all(sums, Scalar::Float(kind)).filled(kind));
    }
    let (mut low, mut high) = addend.finite_ends(kind)?;
    for (a, b) in left.iter().zip(right) {
        let (a, b): ([f64; 2], [f64; 2]) = (a.finite_ends(kind)?.into(), b.finite_ends(kind)?.into());
        let [from_low, from_high] = [low, high].map(|sum| a.map(|a| b.map(|b| step(a, b, sum))));
        let all = from_low.as_flattened().iter().chain(from_high.as_flattened()).copied();
        all.clone().all(f64::is_finite).then_some(())?;
        (low, high) = (all.clone().fold(f64::MAX, f64::min), all.fold(f64::MIN, f64::max));
    }
    Some(Cell::enclosing(kind, low, high))
}
