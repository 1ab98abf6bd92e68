//! Integer operations on one lane whose operands are not all fixed.

use smallvec::SmallVec;
use wavediff_ir::{BinaryOp, IntPredicate, Intrinsic, Op, Scalar};

use super::Operation;
use crate::definition::integer::holds;
use crate::value::{Address, Candidates, Cell, Column, Partial, Segment, mask};

/// How the bits of the operands reach the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    /// Each bit of the result is a constant or a copy of a bit of the first so many operands.
    Moves(usize),
    Compare(IntPredicate),
    Opaque,
}

/// What is known of an operation besides its result on fixed bits.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    pub(crate) flow: Flow,
    pub(crate) operands: &'a [Scalar],
    pub(crate) width: u32,
    /// Whether it may give poison between its least and its greatest operands, although not at either.
    pub(crate) fragile: bool,
}

/// An operation on fixed bits; `None` is poison.
pub(super) type Function<'a> = &'a dyn Fn(&[u64]) -> Option<u64>;

impl Flow {
    /// `Opaque` is always right: it only makes more of an open result unknown.
    fn of(op: &Op) -> Self {
        use Intrinsic::*;
        match *op {
            Op::Binary(BinaryOp::And) | Op::Intrinsic(PtrMask) => Self::And,
            Op::Binary(BinaryOp::Or) => Self::Or,
            Op::Binary(BinaryOp::Xor) => Self::Xor,
            Op::Binary(BinaryOp::Add) => Self::Add,
            Op::Binary(BinaryOp::Sub) => Self::Sub,
            Op::Binary(BinaryOp::Mul) => Self::Mul,
            Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) | Op::Cast(_) => Self::Moves(1),
            Op::Intrinsic(BSwap | BitReverse | Ubfe | Sbfe) => Self::Moves(1),
            Op::Intrinsic(FShl | FShr | Perm | AlignByte) => Self::Moves(2),
            Op::ICmp(predicate) => Self::Compare(predicate),
            _ => Self::Opaque,
        }
    }
}

impl<'a> Rule<'a> {
    pub(crate) fn of(operation: &Operation<'a>, args: &[&[Column]]) -> Self {
        let first_lane = operation.context.active.trailing_zeros() as usize;
        let rejects_least =
            *operation.op == Op::Intrinsic(Intrinsic::Abs) && args[1][0].get(first_lane) != Cell::Fixed(0);
        let fragile = !operation.context.flags.is_empty() || rejects_least;
        Self { flow: Flow::of(operation.op), operands: operation.operands, width: operation.result.bits(), fragile }
    }

    pub(crate) fn apply(&self, cells: &[Cell], function: Function<'_>) -> Cell {
        if let Some(result) = Cell::poison_of(cells).or_else(|| self.on_addresses(cells, function)) {
            return result;
        }
        let result = Scalar::Int(self.width);
        let candidates = cells.iter().map(|cell| cell.candidates(result)).collect::<Option<SmallVec<[_; 4]>>>();
        let cell = match candidates {
            Some(candidates) => join_combinations(&candidates, result, &mut |bits| {
                function(bits).map_or(Cell::Poison, |bits| Cell::Fixed(bits & mask(self.width)))
            }),
            None => self.on_known_bits(cells, function),
        };
        cell.computed_from(cells, self.width)
    }

    fn on_known_bits(&self, cells: &[Cell], function: Function<'_>) -> Cell {
        let known: SmallVec<[Partial; 4]> =
            cells.iter().zip(self.operands).map(|(cell, ty)| cell.known(ty.bits())).collect();
        let at = |end: fn(&Partial) -> u64| function(&known.iter().map(end).collect::<Candidates>());
        let (Some(low), Some(high), false) = (at(|known| known.bits), at(|known| known.high()), self.fragile) else {
            return Cell::Doubtful;
        };
        let any_unknown = known.iter().fold(0, |all, known| all | known.unknown);
        let unknown = match (self.flow, &known[..]) {
            (Flow::And | Flow::Or, _) => low ^ high,
            (Flow::Moves(data), _) if known[data..].iter().all(|known| known.unknown == 0) => low ^ high,
            (Flow::Xor, _) => any_unknown,
            // A carry is known where the least and the greatest result agree on it.
            (Flow::Add, _) => any_unknown | low ^ high,
            (Flow::Sub, [a, b]) => any_unknown | a.bits.wrapping_sub(b.high()) ^ a.high().wrapping_sub(b.bits),
            (Flow::Mul, [a, b]) => {
                let first = |x: &Partial, y: &Partial| x.unknown.trailing_zeros() + y.high().trailing_zeros();
                u64::MAX.unbounded_shl(first(a, b).min(first(b, a)))
            }
            (Flow::Compare(predicate), &[a, b]) => return compare(predicate, a, b, self.operands[0].bits()),
            _ => u64::MAX,
        };
        Partial::new(low & mask(self.width), unknown & mask(self.width), false).into()
    }

    /// What holds wherever the compiler puts an object.
    fn on_addresses(&self, cells: &[Cell], function: Function<'_>) -> Option<Cell> {
        let width = self.operands[0].bits();
        let low_bits_only = |address: Address, bits: u64, changed: u64| {
            let offset = function(&[address.offset() as u64 & mask(width), bits])?;
            address.at(offset, width).filter(|_| changed < address.align()).map(Cell::Address)
        };
        match (self.flow, cells) {
            (Flow::Sub, &[Cell::Address(a), Cell::Fixed(b)]) => a.plus(b.wrapping_neg(), width).map(Cell::Address),
            (Flow::Sub, &[Cell::Address(a), Cell::Address(b)]) => {
                (a.object() == b.object()).then(|| Cell::Fixed((a.offset() - b.offset()) as u64 & mask(width)))
            }
            (Flow::Compare(predicate), &[Cell::Address(a), Cell::Address(b)]) => {
                let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
                if a.object() == b.object() && (is_equality || a.offset().min(b.offset()) >= 0) {
                    Some(holds(predicate, a.offset().cmp(&b.offset())).into())
                } else {
                    (is_equality && a.offset() == 0 && b.offset() == 0).then(|| (predicate == IntPredicate::Ne).into())
                }
            }
            (flow, &([Cell::Address(a), Cell::Fixed(b)] | [Cell::Fixed(b), Cell::Address(a)])) => match flow {
                Flow::Add => a.plus(b, width).map(Cell::Address),
                Flow::And => low_bits_only(a, b, !b & mask(width)),
                Flow::Or | Flow::Xor => low_bits_only(a, b, b),
                // LDS and private objects may lie at zero, but their flat addresses never do.
                Flow::Compare(predicate @ (IntPredicate::Eq | IntPredicate::Ne)) => {
                    let never_null = a.offset() >= 0 && (width == 64 || a.segment() == Segment::Global);
                    (b == 0 && never_null).then(|| (predicate == IntPredicate::Ne).into())
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn compare(predicate: IntPredicate, a: Partial, b: Partial, width: u32) -> Cell {
    if matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) {
        let differ = (a.bits ^ b.bits) & !(a.unknown | b.unknown) != 0;
        return if differ { (predicate == IntPredicate::Ne).into() } else { Cell::unknown(1) };
    }
    let bias = u64::from(predicate.is_signed()) << (width - 1);
    let [a, b] = [a, b].map(|known| Partial::new(known.bits ^ bias, known.unknown, false));
    let [least, greatest] = [a.bits.cmp(&b.high()), a.high().cmp(&b.bits)].map(|order| holds(predicate, order));
    if least == greatest { least.into() } else { Cell::unknown(1) }
}

/// Joins the results for every way to pick one candidate from each list.
pub(super) fn join_combinations(lists: &[Candidates], ty: Scalar, function: &mut dyn FnMut(&[u64]) -> Cell) -> Cell {
    let (mut positions, mut picked) = ([0; 4], [0; 4]);
    picked.iter_mut().zip(lists).for_each(|(picked, list)| *picked = list[0]);
    let mut all = function(&picked[..lists.len()]);
    // The positions count like digits, the first fastest.
    while let Some(next) = (0..lists.len()).find(|&list| positions[list] + 1 < lists[list].len()) {
        positions[..next].fill(0);
        positions[next] += 1;
        (0..=next).for_each(|list| picked[list] = lists[list][positions[list]]);
        all = all.join(function(&picked[..lists.len()]), ty);
    }
    all
}

/// Makes poison of the values that fail a test.
pub(crate) fn restrict(cell: Cell, ty: Scalar, passes: impl Fn(u64) -> bool) -> Cell {
    // Of a float, only its class is ever tested.
    let landmarks = || ty.float_kind().filter(|&kind| cell.is_range(kind)).map(|kind| cell.landmarks(kind));
    match cell.candidates(ty).or_else(landmarks) {
        Some(values) if values.iter().all(|&bits| passes(bits)) => cell,
        Some(values) if !values.iter().any(|&bits| passes(bits)) => Cell::Poison,
        _ => Cell::poison_of(&[cell]).unwrap_or(Cell::Doubtful),
    }
}
