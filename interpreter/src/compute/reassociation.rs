//! What `reassoc` allows: any result within the [error bound](Expression) of the arithmetic behind it.

use std::f64::consts::LOG2_10;

use smallvec::SmallVec;
use wavediff_ir::{BinaryOp, DenormalMode, Flags, FloatKind, Intrinsic, Op, Scalar};

use super::{Context, Operation};
use crate::fidelity::{Fidelity, fidelity};
use crate::value::{Cell, Expression, Format, signed};

/// How many instructions without the flag an instruction with it is merged with, one behind the other.
pub(crate) const STRICT_DEPTH: u8 = 3;

/// How an instruction takes part in arithmetic that a compiler may rewrite as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rewriting {
    /// It may be merged with the arithmetic behind its operands.
    pub(crate) merges: bool,
    /// A later instruction may be merged with it, so its result carries an [`Expression`].
    pub(crate) is_exposed: bool,
    /// An operand has lost its [`Expression`] on the way.
    pub(crate) is_blind: bool,
    /// It is a matrix product whose scales are the constant 0, which LLVM takes for none.
    pub(crate) drops_scales: bool,
}

impl Rewriting {
    #[inline]
    pub(crate) fn applies(self) -> bool {
        self.merges || self.is_exposed
    }
}

impl Operation<'_> {
    /// The results under rewriting, where `own` are those of the instruction by itself.
    pub(super) fn rewritten(&self, cells: &[Cell], own: Cell) -> Cell {
        let (Scalar::Float(kind), false) = (self.result, matches!(own, Cell::Poison | Cell::Doubtful)) else {
            return own;
        };
        let Rewriting { merges, is_exposed, is_blind, .. } = self.context.rewriting;
        if !is_blind && self.is_decided_by_infinity(cells, own) {
            return own;
        }
        // Round a loop, strict instructions would follow each other without end.
        let strict_run = |cell: &Cell| cell.carried_expression().map_or(0, |expression| expression.strict_run);
        let is_move = matches!(self.op, Op::Select | Op::FNeg);
        let is_in_reach = |cell: &Cell| merges || is_move || strict_run(cell) < STRICT_DEPTH;
        let cut: SmallVec<[Cell; 3]>;
        let cells = if cells.iter().all(is_in_reach) {
            cells
        } else {
            cut = cells.iter().map(|cell| if is_in_reach(cell) { *cell } else { cell.without_expression() }).collect();
            &cut
        };
        let mut expression = self.expression(kind, cells).filter(|_| !is_blind).unwrap_or(Expression::UNBOUNDED);
        expression.strict_run =
            if merges { 0 } else { cells.iter().map(strict_run).max().unwrap_or(0) + u8::from(!is_move) };
        let results = match merges.then(|| self.evaluations(expression, kind)) {
            None => own,
            Some(Some(all)) => self.finish(all).join(own, self.result),
            Some(None) => self.anything().computed_from(cells, kind.bits()),
        };
        if is_exposed { results.with_expression(kind, expression) } else { results }
    }

    /// Whether an operand is an infinity that no overflow made, such as a softmax's mask, and no order of the
    /// arithmetic around it can make a NaN of that.
    fn is_decided_by_infinity(&self, cells: &[Cell], own: Cell) -> bool {
        use {BinaryOp::*, Intrinsic::*};
        let Some(kind) = self.operands[0].float_kind().filter(|_| own.fixed().is_some()) else { return false };
        let least = match self.op {
            Op::Binary(FAdd | FSub) | Op::FNeg | Op::Select | Op::Cast(_) | Op::Intrinsic(Exp | Exp2 | NativeExp2) => {
                0.0
            }
            Op::Intrinsic(MinNum | MaxNum | Minimum | Maximum) if cells.iter().all(|&cell| cell == own) => 0.0,
            Op::Binary(FMul) => 1.0 / 16.0,
            _ => return false,
        };
        let is_infinite = |cell: &Cell| cell.fixed().is_some_and(|bits| kind.is_infinite(bits));
        let is_moderate = |cell: &Cell| {
            let bounds = cell.expression(kind).and_then(|expression| self.bounds(expression, kind));
            let greatest = kind.decode(kind.infinity() - 1).sqrt();
            bounds.is_some_and(|(low, high)| low.max(-high).max(0.0) >= least && high.max(-low) <= greatest)
        };
        cells.iter().any(is_infinite) && cells.iter().all(|cell| is_infinite(cell) || is_moderate(cell))
    }

    /// The results of every evaluation.
    fn evaluations(&self, expression: Expression, kind: FloatKind) -> Option<Cell> {
        let (low, high) = self.bounds(expression, kind)?;
        Some(Cell::enclosing(kind, low, high))
    }

    fn bounds(&self, expression: Expression, kind: FloatKind) -> Option<(f64, f64)> {
        expression.bounds(kind, self.denormal_mode(kind) != DenormalMode::default())
    }

    fn expression(&self, kind: FloatKind, cells: &[Cell]) -> Option<Expression> {
        use {BinaryOp::*, Intrinsic::*};
        let operand = |index: usize| cells[index].expression(self.operands[index].float_kind()?);
        let ulps = match fidelity(self.op, Some(kind), self.context.flags) {
            Fidelity::Approximate(ulps) => Some(ulps as f64),
            _ => None,
        };
        let inexact = |expression: Expression| ulps.map_or(expression, |ulps| expression.off_by(ulps));
        Some(match *self.op {
            Op::Select | Op::Intrinsic(Canonicalize) => operand(0)?,
            Op::FNeg => operand(0)?.negated(),
            Op::Binary(FAdd) => inexact(operand(0)?.plus(operand(1)?)),
            Op::Binary(FSub) => inexact(operand(0)?.plus(operand(1)?.negated())),
            Op::Binary(FMul) => inexact(operand(0)?.times(operand(1)?)),
            Op::Intrinsic(Fma | FMulAdd) => inexact(operand(0)?.times(operand(1)?).plus(operand(2)?)),
            Op::Binary(FDiv) => {
                let (low, high) = self.bounds(operand(1)?, kind).filter(|&(low, high)| low > 0.0 || high < 0.0)?;
                let reciprocal = Expression::factor(high.recip(), low.recip()).of_merged(operand(1)?);
                operand(0)?.times(reciprocal.off_by(ulps.unwrap_or(1.0)))
            }
            Op::Intrinsic(Ldexp) => {
                let power = libm::scalbn(1.0, signed(cells[1].fixed()?, self.operands[1].bits()).try_into().ok()?);
                operand(0)?.times(Expression::factor(power, power))
            }
            // An integer has no arithmetic behind it that `reassoc` could reach.
            _ if self.operands[0].float_kind().is_none() => self.alone().float_cell(cells).expression(kind)?,
            Op::Intrinsic(Sqrt | NativeSqrt | Rcp | Rsq) => {
                self.function(kind, cells)?.off_by(1.0).of_merged(operand(0)?)
            }
            Op::Intrinsic(Exp | Exp2 | NativeExp2) => self.function(kind, cells)?.of_exponent(operand(0)?, kind),
            Op::Intrinsic(Exp10) => {
                self.function(kind, cells)?.of_exponent(operand(0)?.times(Expression::factor(LOG2_10, LOG2_10)), kind)
            }
            Op::Intrinsic(Log | Log2 | Log10 | NativeLog2 | Sin | Cos | NativeSin | NativeCos) => {
                self.function(kind, cells)?
            }
            Op::Intrinsic(which @ (MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum))
                if let (Some(a), Some(b)) = (operand(0), operand(1)) =>
            {
                let (least, greatest) = match (self.bounds(a, kind)?, self.bounds(b, kind)?) {
                    (first, second) if first.1 < second.0 => (a, b),
                    (first, second) if second.1 < first.0 => (b, a),
                    _ => (a.join(b), a.join(b)),
                };
                if matches!(which, MinNum | Minimum | MinimumNum) { least } else { greatest }
            }
            // A conversion, an absolute value and the like may fold to an operand.
            _ => (0..cells.len()).filter_map(operand).fold(self.function(kind, cells)?, Expression::passing),
        })
    }

    /// The operation's results on every evaluation of its operands, as one factor.
    fn function(&self, kind: FloatKind, cells: &[Cell]) -> Option<Expression> {
        let evaluations = |(&cell, ty): (&Cell, &Scalar)| match (cell.carried_expression(), ty.float_kind()) {
            (Some(expression), Some(own)) => self.evaluations(expression, own),
            _ => Some(cell),
        };
        let operands: Option<SmallVec<[Cell; 3]>> = cells.iter().zip(self.operands).map(evaluations).collect();
        self.alone().float_cell(&operands?).expression(kind)
    }

    /// The instruction without its neighbours, and without the flags that would make poison of an extreme evaluation.
    fn alone(&self) -> Self {
        let flags = self.context.flags - Flags::NO_NANS - Flags::NO_INFS;
        Self { context: Context { flags, rewriting: Rewriting::default(), ..self.context }, ..*self }
    }
}
