//! The operations that compute a value from their operands alone: their [definitions](crate::definition), applied to
//! each element and lane, and extended to operands that are poison or open.
//!
//! Each takes its operands' parts and overwrites the result's parts. Only the active lanes of a result mean anything.

mod cancellation;
mod float;
mod fusion;
mod narrow;
mod open;
mod packed;
mod range;
mod reassociation;
mod sets;
mod small_float;
mod structure;
mod wide;

use smallvec::SmallVec;
use wavediff_ir::family::{IntrinsicFamily, Reduction};
use wavediff_ir::{BinaryOp, CastOp, Flags, FloatMode, Intrinsic, Op, Scalar, Type};

pub(crate) use self::cancellation::{Sum, Term};
pub(crate) use self::float::{ANY_DENORMALS, may_signal};
pub(crate) use self::fusion::{Addend, Formats, allow_unrounded};
pub(crate) use self::open::{Flow, Rule, restrict};
pub(crate) use self::reassociation::{Rewriting, STRICT_DEPTH};
pub(crate) use self::structure::{repack, spread_poison};
use crate::definition::integer;
use crate::stop::{Result, Stop};
use crate::value::{Cell, Column, lanes_of, part_count, words_of};

/// A value in all lanes.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub(crate) ty: Type,
    pub(crate) parts: &'a [Column],
}

impl<'a> Operand<'a> {
    /// The type of its elements. It is no aggregate.
    #[inline]
    pub(crate) fn scalar(&self) -> Scalar {
        self.ty.element().expect("the verifier keeps aggregates from arithmetic")
    }

    /// The words of one element. A scalar is its own every element.
    #[inline]
    pub(crate) fn element(&self, index: usize) -> &'a [Column] {
        match self.ty {
            Type::Vector(element, _) => &self.parts[index * words_of(element)..][..words_of(element)],
            _ => self.parts,
        }
    }

    /// One of a lane's items of so many bits, which are packed into its elements from the lowest bit on.
    #[inline]
    pub(crate) fn item(&self, lane: usize, index: usize, bits: u32) -> Cell {
        let (width, start) = (self.scalar().bits(), index as u32 * bits);
        if bits == width {
            return self.parts[index].get(lane);
        }
        let (part, offset) = ((start / width) as usize, start % width);
        let here = bits.min(width - offset);
        let low = self.parts[part].get(lane).extract(width, offset, here);
        match bits - here {
            0 => low,
            rest => Cell::pair((low, here), (self.parts[part + 1].get(lane).extract(width, 0, rest), rest)),
        }
    }

    /// An argument that the verifier has seen to be constant.
    pub(crate) fn immediate(&self, active: u64) -> u64 {
        self.parts[0].bits[active.trailing_zeros() as usize]
    }
}

/// The circumstances of an operation.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub(crate) active: u64,
    pub(crate) flags: Flags,
    pub(crate) mode: FloatMode,
    pub(crate) rewriting: Rewriting,
    pub(crate) exact_approximations: bool,
    pub(crate) fast_paths: bool,
    /// Whether floats of 8 bits have the OCP formats, and not those without a negative zero.
    pub(crate) ocp_floats: bool,
    pub(crate) negates_doubles: bool,
    pub(crate) biased_dot_products: bool,
    /// Whether the wave has set `FP16_OVFL` in its mode register.
    pub(crate) clamps_overflow: bool,
}

/// An operation on single elements.
#[derive(Clone, Copy)]
pub(crate) struct Operation<'a> {
    pub(crate) op: &'a Op,
    pub(crate) operands: &'a [Scalar],
    pub(crate) result: Scalar,
    pub(crate) context: Context,
}

/// Computes any operation that reads neither memory, nor the launch, nor other lanes.
pub(crate) fn compute(op: &Op, ty: Type, args: &[Operand<'_>], context: Context, out: &mut [Column]) -> Result {
    let active = context.active;
    match op {
        Op::Select => structure::select(ty, args, active, out),
        Op::Freeze => structure::freeze(args[0], active, out),
        Op::ExtractElement => structure::extract_element(args, active, out)?,
        Op::InsertElement => structure::insert_element(args, active, out)?,
        Op::Shuffle(mask) => structure::shuffle(mask, args, active, out),
        Op::ExtractValue(path) => structure::extract_value(path, args[0], active, out),
        Op::InsertValue(path) => structure::insert_value(path, args, active, out),
        Op::Cast(CastOp::Bitcast) | Op::Intrinsic(Intrinsic::Expect) => repack(args[0], ty, active, out),
        Op::Intrinsic(intrinsic) => return compute_intrinsic(*intrinsic, ty, args, context, out),
        _ => return each_element(op, ty, args, context, out),
    }
    if matches!(op, Op::Select) {
        apply_float_flags(ty, context, out);
    }
    Ok(())
}

fn compute_intrinsic(intrinsic: Intrinsic, ty: Type, args: &[Operand], context: Context, out: &mut [Column]) -> Result {
    use Intrinsic::*;
    let op = &Op::Intrinsic(intrinsic);
    match intrinsic.family() {
        IntrinsicFamily::Reduction(reduction) => return reduce(&reduction_step(reduction), args, context, out),
        IntrinsicFamily::SmallFloat(conversion) => {
            small_float::convert(conversion, ty, args, context, out);
            return Ok(());
        }
        _ => {}
    }
    match (intrinsic, ty) {
        // Two results: the operation tells them apart by their types, or wraps for the first.
        (_, Type::Aggregate(pair)) => {
            let (first, second) = (pair.member(0).0, pair.member(1).0);
            let (first_out, second_out) = out.split_at_mut(part_count(first));
            let first_op = match intrinsic {
                SAddOverflow | UAddOverflow => &Op::Binary(BinaryOp::Add),
                SSubOverflow | USubOverflow => &Op::Binary(BinaryOp::Sub),
                SMulOverflow | UMulOverflow => &Op::Binary(BinaryOp::Mul),
                _ => op,
            };
            each_element(first_op, first, args, context, first_out)?;
            each_element(op, second, args, context, second_out)
        }
        (CvtPkRtz | CvtPkNormI16 | CvtPkNormU16 | CvtPkI16 | CvtPkU16, _) => {
            (args.chunks(1).zip(out.chunks_mut(1))).try_for_each(|(arg, out)| each_element(op, ty, arg, context, out))
        }
        (FDot2 | FDot2Bf16 | FDot2F16F16 | FDot2Bf16Bf16, _) => {
            packed::dot_product(args, context, &mut out[0]);
            Ok(())
        }
        (Dot4Fp8Fp8 | Dot4Fp8Bf8 | Dot4Bf8Fp8 | Dot4Bf8Bf8, _) => {
            let are_fp8 = [matches!(intrinsic, Dot4Fp8Fp8 | Dot4Fp8Bf8), matches!(intrinsic, Dot4Fp8Fp8 | Dot4Bf8Fp8)];
            packed::small_dot_product(are_fp8, args, context, &mut out[0]);
            Ok(())
        }
        (SUDot4 | SUDot8, _) => {
            let mut flags = [Column::default()];
            let [clamps, left, right] = [5, 0, 2].map(|flag| args[flag].immediate(context.active));
            flags[0].fill(Cell::Fixed(clamps | left << 1 | right << 2));
            each_element(op, ty, &[args[1], args[3], args[4], Operand { ty, parts: &flags }], context, out)
        }
        (CvtPkU8F32, _) => {
            packed::convert_into_byte(args, context, &mut out[0]);
            Ok(())
        }
        (SDot2 | UDot2, _) => {
            let mut packed: [[Column; 1]; 2] = Default::default();
            packed.iter_mut().zip(args).for_each(|(packed, &arg)| repack(arg, ty, context.active, packed));
            let [left, right] = packed.each_ref().map(|parts| Operand { ty, parts });
            each_element(op, ty, &[left, right, args[2], args[3]], context, out)
        }
        (MbcntLo | MbcntHi, _) => {
            let mut lane = [Column::default()];
            lane[0].fill_with(|lane| lane as u64);
            each_element(op, ty, &[args[0], args[1], Operand { ty, parts: &lane }], context, out)
        }
        _ => each_element(op, ty, args, context, out),
    }
}

#[inline]
fn each_element(op: &Op, ty: Type, args: &[Operand<'_>], context: Context, out: &mut [Column]) -> Result {
    let result = Operand { ty, parts: &[] }.scalar();
    let (mut operands, mut words) = ([result; 4], [&[][..]; 4]);
    operands.iter_mut().zip(args).for_each(|(scalar, arg)| *scalar = arg.scalar());
    let operation = Operation { op, operands: &operands[..args.len()], result, context };
    for (index, out) in out.chunks_mut(words_of(result)).enumerate() {
        words.iter_mut().zip(args).for_each(|(words, arg)| *words = arg.element(index));
        operation.apply(&words[..args.len()], out)?;
    }
    Ok(())
}

impl Operation<'_> {
    #[inline(always)]
    fn apply(&self, args: &[&[Column]], out: &mut [Column]) -> Result {
        let any = |test: fn(&Scalar) -> bool| test(&self.result) || self.operands.iter().any(test);
        if let Op::Binary(op @ (BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem)) = self.op {
            integer::check_division(*op, self.result.bits(), args, self.context.active)?;
        }
        if any(|scalar| scalar.bits() > 64) {
            wide::apply(self, args, out)
        } else if any(|scalar| matches!(scalar, Scalar::Float(_))) {
            float::apply(self, args, &mut out[0]);
            Ok(())
        } else {
            narrow::apply(self, args, &mut out[0])
        }
    }

    pub(crate) fn unsupported(&self) -> Stop {
        Stop::Unsupported(format!("{:?} on {:?}", self.op, self.operands))
    }
}

/// What a `vector.reduce` does with each element.
fn reduction_step(reduction: Reduction) -> Op {
    use Reduction::*;
    match reduction {
        ReduceAdd => Op::Binary(BinaryOp::Add),
        ReduceMul => Op::Binary(BinaryOp::Mul),
        ReduceAnd => Op::Binary(BinaryOp::And),
        ReduceOr => Op::Binary(BinaryOp::Or),
        ReduceXor => Op::Binary(BinaryOp::Xor),
        ReduceFAdd => Op::Binary(BinaryOp::FAdd),
        ReduceFMul => Op::Binary(BinaryOp::FMul),
        ReduceSMin => Op::Intrinsic(Intrinsic::SMin),
        ReduceSMax => Op::Intrinsic(Intrinsic::SMax),
        ReduceUMin => Op::Intrinsic(Intrinsic::UMin),
        ReduceUMax => Op::Intrinsic(Intrinsic::UMax),
        ReduceFMin => Op::Intrinsic(Intrinsic::MinNum),
        ReduceFMax => Op::Intrinsic(Intrinsic::MaxNum),
    }
}

/// Folds the elements of all operands, first to last.
fn reduce(step: &Op, args: &[Operand<'_>], context: Context, out: &mut [Column]) -> Result {
    let (result, mut context) = (args[0].scalar(), context);
    context.rewriting.is_exposed |= context.rewriting.merges;
    let operation = Operation { op: step, operands: &[result; 2], result, context };
    let elements: SmallVec<[&[Column]; 16]> = args.iter().flat_map(|arg| arg.parts.chunks(out.len())).collect();
    out.clone_from_slice(elements[0]);
    for element in &elements[1..] {
        let so_far = out.to_vec();
        operation.apply(&[&so_far, element], out)?;
    }
    // Minimum and maximum go in any order, which shows only when a signalling NaN swallows a number.
    if let (Op::Intrinsic(_), Scalar::Float(kind)) = (step, result) {
        for lane in lanes_of(context.active) {
            if elements.iter().any(|element| float::may_signal(element[0].get(lane), kind)) {
                out[0].set(lane, out[0].get(lane).join(Cell::unknown(kind.bits()), result));
            }
        }
    }
    Ok(())
}

/// Applies `nnan`, `ninf` and `nsz` to a value that an instruction merely passes on.
pub(crate) fn apply_float_flags(ty: Type, context: Context, parts: &mut [Column]) {
    let Some(result @ Scalar::Float(_)) = ty.element() else { return };
    if context.flags.intersects(float::VALUE_FLAGS) {
        let operation = Operation { op: &Op::Select, operands: &[result], result, context };
        for part in parts {
            lanes_of(context.active).for_each(|lane| part.set(lane, operation.float_cell(&[part.get(lane)])));
        }
    }
}

/// Computes some lanes one by one. A lane that has the operands of the one before it gets the same result.
pub(crate) fn each_lane(columns: &[&Column], lanes: u64, out: &mut Column, mut compute: impl FnMut(&[Cell]) -> Cell) {
    let (mut cells, mut last, mut result) = ([Cell::Poison; 4], None, Cell::Poison);
    for lane in lanes_of(lanes) {
        if !last.is_some_and(|before| columns.iter().all(|column| column.has_same_in(before, lane))) {
            cells.iter_mut().zip(columns).for_each(|(cell, column)| *cell = column.get(lane));
            (last, result) = (Some(lane), compute(&cells[..columns.len()]));
        }
        out.set(lane, result);
    }
}
