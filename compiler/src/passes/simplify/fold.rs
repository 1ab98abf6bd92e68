//! Computes operations on constants, with arithmetic that nothing else in the project uses.
//!
//! Flags are ignored, since any value refines poison, and an `undef` operand is taken as zero. Integers of more than
//! 128 bits are not folded, nor is anything that has undefined behaviour or depends on the floating-point mode.

use smallvec::SmallVec;
use wavediff_ir::{BinaryOp, CastOp, Constant, FloatKind, Function, Inst, IntPredicate, Intrinsic, Op, Type};

/// The largest aggregate or vector that is built as a constant, since each step copies all of it.
const MAX_MEMBERS: u64 = 256;

/// The low `width` bits, up to all 128.
pub(in crate::passes) fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(128u32.saturating_sub(width)).unwrap_or(0)
}

pub(super) fn signed(bits: u128, width: u32) -> i128 {
    (bits << (128 - width)) as i128 >> (128 - width)
}

/// The result of an instruction whose operands are all constants.
pub(super) fn fold(function: &Function, inst: &Inst) -> Option<Constant> {
    function.as_constant(*inst.args.first()?)?;
    let operands: SmallVec<[&Constant; 4]> =
        inst.args.iter().map(|&arg| function.as_constant(arg)).collect::<Option<_>>()?;
    let from = function[inst.args[0]].ty;
    let length = from.element_count() as usize;
    let index =
        |operand: usize| function.as_u64(inst.args[operand]).filter(|&at| at < length as u64).map(|at| at as usize);
    if u64::from(inst.ty.element_count()) > MAX_MEMBERS {
        return None;
    }
    match &inst.op {
        Op::ExtractElement => Some(operands[0].element(index(1)?).clone()),
        Op::InsertElement => {
            let target = index(2)?;
            collect(inst.ty, |at| Some(if at == target { operands[1] } else { operands[0].element(at) }.clone()))
        }
        Op::Shuffle(picks) => collect(inst.ty, |at| {
            let pick = picks[at].map(|pick| operands[pick as usize / length].element(pick as usize % length));
            Some(pick.cloned().unwrap_or(Constant::Poison))
        }),
        Op::ExtractValue(path) => Some(path.iter().fold(operands[0], |outer, &at| member(outer, at)).clone()),
        Op::Freeze if inst.ty.element().is_some() => collect(inst.ty, |at| match operands[0].element(at) {
            Constant::Undef | Constant::Poison => Some(Constant::scalar(0)),
            defined => Some(defined.clone()),
        }),
        _ if from.element().is_none() || inst.ty.element().is_none() => None,
        _ if from.element_bits() > 128 || inst.ty.element_bits() > 128 => None,
        Op::Cast(CastOp::Bitcast) => bitcast(operands[0], from, inst.ty),
        _ if from.element_count() != inst.ty.element_count() => None,
        Op::Binary(_) | Op::ICmp(_) | Op::Cast(_) | Op::FNeg | Op::Intrinsic(_) => collect(inst.ty, |at| {
            let elements = operands.iter().map(|operand| operand.element(at));
            let bits: SmallVec<[u128; 4]> = elements.clone().map(bits_of).collect::<Option<_>>()?;
            let result = compute(&inst.op, &bits, from, inst.ty)? & mask(inst.ty.element_bits());
            let is_poison = elements.into_iter().any(|element| *element == Constant::Poison);
            Some(if is_poison { Constant::Poison } else { Constant::Bits(result.into()) })
        }),
        _ => None,
    }
}

fn member(aggregate: &Constant, index: u32) -> &Constant {
    match aggregate {
        Constant::Members(members) => &members[index as usize],
        alike => alike,
    }
}

fn bits_of(element: &Constant) -> Option<u128> {
    match element {
        Constant::Bits(bits) => bits.to_u128(),
        Constant::Address(..) => None,
        _ => Some(0),
    }
}

fn collect(ty: Type, mut element: impl FnMut(usize) -> Option<Constant>) -> Option<Constant> {
    let Type::Vector(_, length) = ty else { return element(0) };
    let elements: Box<[Constant]> = (0..length as usize).map(element).collect::<Option<_>>()?;
    let undefined = [Constant::Poison, Constant::Undef].into_iter().find(|kind| elements.iter().all(|it| it == kind));
    Some(undefined.unwrap_or(Constant::Members(elements)))
}

fn bitcast(source: &Constant, from: Type, to: Type) -> Option<Constant> {
    if matches!(source, Constant::Poison | Constant::Undef | Constant::Zero) {
        return Some(source.clone());
    }
    let (step, width) = (from.element_bits() as usize, to.element_bits() as usize);
    collect(to, |at| {
        let bit = |position: usize| Some(bits_of(source.element(position / step))? >> (position % step) & 1);
        let bits =
            (at * width..(at + 1) * width).rev().try_fold(0, |high, position| Some(high << 1 | bit(position)?))?;
        Some(Constant::Bits(bits.into()))
    })
}

/// One element of the result; bits above its width do not matter.
fn compute(op: &Op, operands: &[u128], from: Type, to: Type) -> Option<u128> {
    let width = from.element_bits();
    match (op, operands) {
        (&Op::Binary(op), &[left, right]) => match from.float_kind() {
            None => binary(op, left, right, width),
            Some(kind) => float_binary(op, left, right, kind),
        },
        (&Op::ICmp(predicate), &[left, right]) => Some(compare(predicate, left, right, width).into()),
        (Op::Cast(CastOp::Trunc | CastOp::ZExt), &[bits]) => Some(bits),
        (Op::Cast(CastOp::SExt), &[bits]) => Some(signed(bits, width) as u128),
        (Op::Cast(CastOp::UiToFp), &[bits]) => from_integer(bits.try_into().ok()?, to.float_kind()?),
        (Op::Cast(CastOp::SiToFp), &[bits]) => from_integer(signed(bits, width), to.float_kind()?),
        (Op::FNeg, &[bits]) => Some(bits ^ 1 << (width - 1)),
        (&Op::Intrinsic(op), _) => intrinsic(op, operands, width),
        _ => None,
    }
}

pub(super) fn binary(op: BinaryOp, left: u128, right: u128, width: u32) -> Option<u128> {
    let (signed_left, signed_right) = (signed(left, width), signed(right, width));
    let amount = (right < width.into()).then_some(right);
    Some(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Sub => left.wrapping_sub(right),
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::UDiv => left.checked_div(right)?,
        BinaryOp::URem => left.checked_rem(right)?,
        BinaryOp::SDiv => signed_left.checked_div(signed_right)? as u128,
        BinaryOp::SRem => signed_left.checked_rem(signed_right)? as u128,
        BinaryOp::Shl => left << amount?,
        BinaryOp::LShr => left >> amount?,
        BinaryOp::AShr => (signed_left >> amount?) as u128,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        _ => return None,
    })
}

pub(super) fn compare(predicate: IntPredicate, left: u128, right: u128, width: u32) -> bool {
    use IntPredicate::*;
    let order = if predicate.is_signed() { signed(left, width).cmp(&signed(right, width)) } else { left.cmp(&right) };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

fn intrinsic(op: Intrinsic, operands: &[u128], width: u32) -> Option<u128> {
    use Intrinsic::*;
    let by_sign = |bits: &u128| signed(*bits, width);
    let unused = 128 - width;
    Some(match (op, operands) {
        (Abs, &[bits, _]) => signed(bits, width).unsigned_abs(),
        (UMin, &[left, right]) => left.min(right),
        (UMax, &[left, right]) => left.max(right),
        (SMin, &[left, right]) => std::cmp::min_by_key(left, right, by_sign),
        (SMax, &[left, right]) => std::cmp::max_by_key(left, right, by_sign),
        (CtPop, &[bits]) => bits.count_ones().into(),
        (Ctlz, &[bits, _]) => (bits.leading_zeros() - unused).into(),
        (Cttz, &[bits, _]) => bits.trailing_zeros().min(width).into(),
        (BSwap, &[bits]) => bits.swap_bytes() >> unused,
        (BitReverse, &[bits]) => bits.reverse_bits() >> unused,
        (FShl | FShr, &[high, low, amount]) => match ((amount % u128::from(width)) as u32, op) {
            (0, FShl) => high,
            (0, _) => low,
            (amount, FShl) => high << amount | low >> (width - amount),
            (amount, _) => high << (width - amount) | low >> amount,
        },
        (FAbs, &[bits]) => bits & mask(width - 1),
        (ReadFirstLane, &[bits]) => bits,
        _ => return None,
    })
}

fn from_integer(value: i128, kind: FloatKind) -> Option<u128> {
    match kind {
        FloatKind::Single => Some((value as f32).to_bits().into()),
        FloatKind::Double => Some((value as f64).to_bits().into()),
        FloatKind::Half | FloatKind::BFloat => None,
    }
}

/// Folds only from normal numbers to a normal number. A `double` is wide enough that rounding twice does no harm.
fn float_binary(op: BinaryOp, left: u128, right: u128, kind: FloatKind) -> Option<u128> {
    let read = |bits: u128| match kind {
        FloatKind::Single => Some(f32::from_bits(bits as u32)).filter(|it| it.is_normal()).map(f64::from),
        FloatKind::Double => Some(f64::from_bits(bits as u64)).filter(|it| it.is_normal()),
        FloatKind::Half | FloatKind::BFloat => None,
    };
    let result = match op {
        BinaryOp::FAdd => read(left)? + read(right)?,
        BinaryOp::FSub => read(left)? - read(right)?,
        BinaryOp::FMul => read(left)? * read(right)?,
        BinaryOp::FDiv => read(left)? / read(right)?,
        _ => return None,
    };
    let bits = if kind == FloatKind::Single { (result as f32).to_bits().into() } else { result.to_bits().into() };
    read(bits).map(|_| bits)
}
