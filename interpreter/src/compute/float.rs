//! What the IR allows a float operation besides its IEEE result: fast-math flags on single values, and flushing.

use smallvec::{SmallVec, smallvec};
use wavediff_ir::{BinaryOp, CastOp, DenormalKind, DenormalMode, Flags, FloatKind, Intrinsic, Op, Scalar};

use super::open::join_combinations;
use super::{Context, Operation, Rewriting, each_lane};
use crate::fast_path;
use crate::value::{Candidates, Cell, Column, Format};

/// The flags that bear on single values.
pub(super) const VALUE_FLAGS: Flags = Flags::NO_NANS.union(Flags::NO_INFS).union(Flags::NO_SIGNED_ZEROS);

/// The mode that allows what any mode does.
pub(crate) const ANY_DENORMALS: DenormalMode =
    DenormalMode { input: DenormalKind::Dynamic, output: DenormalKind::Dynamic };

pub(super) fn apply(operation: &Operation<'_>, args: &[&[Column]], out: &mut Column) {
    let columns: SmallVec<[&Column; 4]> = args.iter().map(|words| &words[0]).collect();
    let loose = columns.iter().fold(0, |loose, column| loose | column.loose());
    let Context { fast_paths, rewriting, .. } = operation.context;
    let done =
        if fast_paths && !rewriting.applies() { fast_path::float::apply(operation, &columns, out) & !loose } else { 0 };
    each_lane(&columns, operation.context.active & !done, out, |cells| operation.float_cell(cells));
}

pub(crate) fn may_signal(cell: Cell, kind: FloatKind) -> bool {
    cell.corners(kind).iter().any(|&bits| kind.is_signalling(bits))
}

/// What a denormal may become under a mode, itself included: no operation is bound to flush.
fn flushed(bits: u64, kind: FloatKind, mode: DenormalKind) -> Candidates {
    match mode {
        DenormalKind::Ieee => smallvec![bits],
        DenormalKind::PreserveSign => smallvec![bits, bits & kind.sign()],
        DenormalKind::PositiveZero => smallvec![bits, 0],
        DenormalKind::Dynamic => smallvec![bits, bits & kind.sign(), 0],
    }
}

impl Operation<'_> {
    /// The results that one lane may have.
    pub(crate) fn float_cell(&self, cells: &[Cell]) -> Cell {
        let own = self.own_results(cells);
        if self.context.rewriting.applies() { self.rewritten(cells, own) } else { own }
    }

    /// The results of the instruction by itself.
    fn own_results(&self, cells: &[Cell]) -> Cell {
        if let Some(poison) = Cell::poison_of(cells) {
            return poison;
        }
        let is_fusable = matches!(self.op, Op::Intrinsic(Intrinsic::FMulAdd))
            || matches!(self.op, Op::Intrinsic(Intrinsic::Fma)) && self.context.flags.contains(Flags::REASSOCIATE);
        if is_fusable {
            let product = self.other(&Op::Binary(BinaryOp::FMul), &cells[..2]);
            let unfused = self.other(&Op::Binary(BinaryOp::FAdd), &[product, cells[2]]);
            return unfused.join(self.fused(cells), self.result);
        }
        if let Some(results) = self.context.fast_paths.then(|| fast_path::range::apply(self, cells)).flatten() {
            return results;
        }
        let mut bits = [0; 4];
        let all_fixed =
            cells.iter().zip(&mut bits).all(|(cell, bits)| cell.fixed().map(|fixed| *bits = fixed).is_some());
        if all_fixed {
            self.on_fixed(&bits[..cells.len()])
        } else {
            self.on_open(cells).computed_from(cells, self.result.bits())
        }
    }

    /// Another operation on values of the result's format.
    pub(crate) fn other(&self, op: &Op, cells: &[Cell]) -> Cell {
        let context = self.plain_context();
        Operation { op, operands: &[self.result; 3][..cells.len()], result: self.result, context }.float_cell(cells)
    }

    /// The context of a step within the operation.
    pub(crate) fn plain_context(&self) -> Context {
        Context { flags: self.context.flags & VALUE_FLAGS, rewriting: Rewriting::default(), ..self.context }
    }

    pub(super) fn fused(&self, cells: &[Cell]) -> Cell {
        self.other(&Op::Intrinsic(Intrinsic::Fma), cells)
    }

    /// Any value; perhaps poison, if the operation can give that.
    pub(crate) fn anything(&self) -> Cell {
        let may_be_poison = self.context.flags.intersects(Flags::NO_NANS | Flags::NO_INFS | Flags::NNEG)
            || matches!(self.op, Op::Cast(CastOp::FpToSi | CastOp::FpToUi));
        if may_be_poison { Cell::Doubtful } else { Cell::unknown(self.result.bits().min(64)) }
    }

    pub(super) fn only_moves_sign(&self) -> bool {
        matches!(self.op, Op::FNeg | Op::Select | Op::Intrinsic(Intrinsic::FAbs | Intrinsic::CopySign))
    }

    /// What this operation does with denormals.
    pub(crate) fn denormals(&self, kind: FloatKind) -> DenormalMode {
        let only_looks = matches!(self.op, Op::Intrinsic(Intrinsic::IsFpClass | Intrinsic::Class));
        if only_looks || self.only_moves_sign() { DenormalMode::default() } else { self.denormal_mode(kind) }
    }

    /// What arithmetic does with denormals.
    pub(super) fn denormal_mode(&self, kind: FloatKind) -> DenormalMode {
        let (single, other) = (self.context.mode.single_denormals, self.context.mode.other_denormals);
        match kind {
            FloatKind::Single => single,
            // The hardware computes with `bfloat` as with `float`.
            FloatKind::BFloat if single != other => ANY_DENORMALS,
            _ => other,
        }
    }

    pub(super) fn on_fixed(&self, bits: &[u64]) -> Cell {
        let no_signed_zeros = self.context.flags.contains(Flags::NO_SIGNED_ZEROS);
        let floats = || {
            bits.iter().zip(self.operands).map(|(&bits, ty)| match *ty {
                Scalar::Float(kind) => (bits, Some(kind)),
                _ => (bits, None),
            })
        };
        if floats().any(|(bits, kind)| kind.is_some_and(|kind| self.is_excluded(bits, kind))) {
            return Cell::Poison;
        }
        let has_one_reading = |bits, kind: FloatKind| match kind.magnitude(bits) {
            0 => !no_signed_zeros,
            magnitude => magnitude >= kind.least_normal() || self.denormals(kind).input == DenormalKind::Ieee,
        };
        if floats().all(|(bits, kind)| kind.is_none_or(|kind| has_one_reading(bits, kind))) {
            return self.finish(self.ieee(bits));
        }
        let readings = |(bits, kind): (u64, Option<FloatKind>)| match kind {
            Some(kind) if kind.magnitude(bits) < kind.least_normal() => {
                let mut all = flushed(bits, kind, self.denormals(kind).input);
                all.truncate(if kind.is_denormal(bits) { all.len() } else { 1 });
                if no_signed_zeros && all.iter().any(|&bits| kind.magnitude(bits) == 0) {
                    all.extend([0, kind.sign()]);
                }
                all
            }
            _ => smallvec![bits],
        };
        let lists: SmallVec<[Candidates; 3]> = floats().map(readings).collect();
        let results = join_combinations(&lists, self.result, &mut |bits| self.finish(self.ieee(bits)));
        match self.result {
            // Operands that both read as zero tie, and the one that is chosen need not be flushed.
            Scalar::Float(kind)
                if self.chooses_an_operand()
                    && lists.iter().all(|all| all.iter().any(|&it| kind.magnitude(it) == 0)) =>
            {
                let denormals = bits.iter().filter(|&&bits| kind.is_denormal(bits));
                denormals.fold(results, |all, &denormal| all.join(Cell::Fixed(denormal), self.result))
            }
            _ => results,
        }
    }

    fn chooses_an_operand(&self) -> bool {
        use Intrinsic::*;
        matches!(self.op, Op::Intrinsic(MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum))
    }

    fn is_excluded(&self, bits: u64, kind: FloatKind) -> bool {
        let flags = self.context.flags;
        flags.contains(Flags::NO_NANS) && kind.is_nan(bits) || flags.contains(Flags::NO_INFS) && kind.is_infinite(bits)
    }

    /// Under `FP16_OVFL` the hardware clamps an overflow, but a compiler that folds or moves the operation does not.
    fn or_clamped(&self, cell: Cell, kind: FloatKind) -> Cell {
        if !self.context.clamps_overflow || kind.bits() != 16 || self.only_moves_sign() || matches!(cell, Cell::Poison)
        {
            return cell;
        }
        let infinities = cell.corners(kind).into_iter().filter(|&bits| kind.is_infinite(bits));
        infinities.fold(cell, |all, infinity| all.join(Cell::Fixed(infinity - 1), self.result))
    }

    /// Applies the flags and the modes to a result.
    pub(super) fn finish(&self, cell: Cell) -> Cell {
        let Scalar::Float(kind) = self.result else { return cell };
        let cell = self.or_clamped(cell, kind);
        let (flags, mode) = (self.context.flags, self.denormals(kind).output);
        let is_ordinary = |bits| (kind.least_normal() + 1..kind.infinity()).contains(&kind.magnitude(bits));
        let is_exempt = || match cell.plain_range() {
            Some((own, low, high)) if own == kind => {
                low ^ high >= 0 && is_ordinary(kind.at_rank(low)) && is_ordinary(kind.at_rank(high))
            }
            _ => cell.fixed().is_some_and(is_ordinary) || matches!(cell, Cell::Poison),
        };
        if !flags.intersects(VALUE_FLAGS) && mode == DenormalKind::Ieee || is_exempt() {
            return cell;
        }
        let corners = cell.corners(kind);
        match corners.iter().filter(|&&bits| self.is_excluded(bits, kind)).count() {
            0 => {}
            excluded if excluded == corners.len() => return Cell::Poison,
            _ => return Cell::Doubtful,
        }
        // The least normal number may be a denormal result rounded up, and hardware may flush before it rounds.
        let tiny = corners.iter().filter(|&&bits| (1..=kind.least_normal()).contains(&kind.magnitude(bits)));
        let mut zeros: Candidates = tiny.flat_map(|&bits| flushed(bits, kind, mode).into_iter().skip(1)).collect();
        if flags.contains(Flags::NO_SIGNED_ZEROS) && corners.iter().chain(&zeros).any(|&bits| kind.magnitude(bits) == 0)
        {
            zeros = smallvec![0, kind.sign()];
        }
        zeros.into_iter().fold(cell, |all, zero| all.join(Cell::Fixed(zero), self.result))
    }
}
