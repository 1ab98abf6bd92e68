//! The freedom that fast-math flags give a compiler across instructions.

use cranelift_entity::SecondaryMap;
use wavediff_ir::{
    AddressSpace, BinaryOp, CastOp, Flags, Function, Inlining, Inst, Intrinsic, Linkage, Op, Scalar, Value,
};

use super::{PlannedBlock, Planner, Slots};
use crate::compute::Addend;
use crate::stop::Result;
use crate::{Fidelity, fidelity};

pub(crate) enum License {
    /// An addition may be fused with the products that it adds.
    Fuse([Addend<Slots>; 2]),
    /// Nothing bounds the result.
    Free,
}

/// Whether a value may be a `contract` product once a compiler has seen through copies, vectors and private memory.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Product {
    #[default]
    No,
    Perhaps,
    /// Perhaps, and rounded in a narrower format.
    Extended,
}

pub(super) fn grant(planner: &mut Planner<'_, '_>, blocks: &mut [PlannedBlock<'_>]) -> Result {
    let function = planner.function;
    let mut products = SecondaryMap::<Value, Product>::new();
    let mut stored = Product::No;
    for step in blocks.iter_mut().flat_map(|block| block.phis.iter_mut().chain(&mut block.steps)) {
        let inst = step.inst;
        let carried = || inst.args.iter().map(|&arg| products[arg]).max().unwrap_or_default();
        let is_private = || function[inst.args[0]].ty.address_space() == Some(AddressSpace::Private);
        products[step.value] = match inst.op {
            _ if is_product(inst) => Product::Perhaps,
            Op::Cast(CastOp::FpExt) if carried() != Product::No => Product::Extended,
            Op::Phi(_) | Op::Select | Op::Freeze | Op::FNeg | Op::Cast(CastOp::Bitcast) | Op::Shuffle(_) => carried(),
            Op::ExtractElement | Op::InsertElement | Op::ExtractValue(_) | Op::InsertValue(_) => carried(),
            Op::Load(_) if is_private() => stored,
            Op::Store(_) if is_private() => {
                stored = stored.max(carried());
                Product::No
            }
            _ => Product::No,
        };
        if is_free(function, inst) {
            step.license = Some(Box::new(License::Free));
        } else if matches!(inst.op, Op::Binary(BinaryOp::FAdd | BinaryOp::FSub)) && inst.flags.contains(Flags::CONTRACT)
        {
            step.license = match [addend(planner, inst.args[0], &products)?, addend(planner, inst.args[1], &products)?]
            {
                [Some(Addend::Plain), Some(Addend::Plain)] => None,
                [Some(left), Some(right)] => Some(Box::new(License::Fuse([left, right]))),
                _ => Some(Box::new(License::Free)),
            };
        }
    }
    Ok(())
}

fn is_product(inst: &Inst) -> bool {
    inst.op == Op::Binary(BinaryOp::FMul) && inst.flags.contains(Flags::CONTRACT)
}

/// `None` if fusion may change the sum by more than can be told.
fn addend(
    planner: &mut Planner<'_, '_>,
    value: Value,
    products: &SecondaryMap<Value, Product>,
) -> Result<Option<Addend<Slots>>> {
    let (mut inst, mut negated) = (&planner.function[value], false);
    // Two negations and two extensions are as many as make sense.
    for _ in 0..4 {
        if matches!(inst.op, Op::FNeg | Op::Cast(CastOp::FpExt)) {
            (negated, inst) = (negated != (inst.op == Op::FNeg), &planner.function[inst.args[0]]);
        }
    }
    if is_product(inst) {
        let factors = [planner.slots(inst.args[0])?, planner.slots(inst.args[1])?];
        return Ok(Some(Addend::Product { factors, negated }));
    }
    Ok(match products[value] {
        Product::No => Some(Addend::Plain),
        Product::Perhaps => Some(Addend::HiddenProduct),
        Product::Extended => None,
    })
}

fn is_free(function: &Function, inst: &Inst) -> bool {
    use Intrinsic::*;
    if inst.flags.is_empty() || !matches!(inst.ty.element(), Some(Scalar::Float(_))) {
        return false;
    }
    let merges = |flags: Flags| inst.flags.intersects(flags) && inst.args.iter().any(|&arg| !is_input(function, arg));
    let contracts_root =
        |arg: Value| function[arg].op == Op::Intrinsic(Sqrt) && function[arg].flags.contains(Flags::CONTRACT);
    let distributes = |&arg: &Value| {
        let sum = &function[arg];
        matches!(sum.op, Op::Binary(BinaryOp::FAdd | BinaryOp::FSub))
            && (sum.flags | inst.flags).contains(Flags::NO_INFS)
            && sum.args.iter().any(|&term| function.as_constant(term).is_some())
    };
    match inst.op {
        _ if fidelity(&inst.op, inst.ty.float_kind(), inst.flags) == Fidelity::LeftOut => {
            !matches!(inst.op, Op::Intrinsic(NativeSin | NativeCos))
        }
        Op::Intrinsic(ReduceFAdd | ReduceFMul) => inst.flags.contains(Flags::REASSOCIATE),
        // Contraction makes one reciprocal root of these two, and one `fma` of `(x + 1) * y`.
        Op::Binary(BinaryOp::FDiv) if inst.flags.contains(Flags::CONTRACT) && contracts_root(inst.args[1]) => true,
        Op::Binary(BinaryOp::FMul) if inst.flags.contains(Flags::CONTRACT) && inst.args.iter().any(distributes) => true,
        Op::Binary(BinaryOp::FDiv) => merges(Flags::REASSOCIATE | Flags::RECIPROCAL),
        Op::Binary(_) | Op::Intrinsic(Fma | FMulAdd | Sqrt | Ldexp | Exp | Exp2 | Log | Log2 | Log10) => {
            merges(Flags::REASSOCIATE)
        }
        // A rounding may be left out between two conversions.
        Op::Cast(CastOp::FpExt | CastOp::FpTrunc) => {
            inst.flags.contains(Flags::CONTRACT) && function[inst.args[0]].op == Op::Cast(CastOp::FpTrunc)
        }
        _ => false,
    }
}

/// Whether a compiler sees no float arithmetic behind a value.
fn is_input(function: &Function, value: Value) -> bool {
    let inst = &function[value];
    match inst.op {
        Op::Const(_) | Op::Cast(CastOp::SiToFp | CastOp::UiToFp) => true,
        Op::Param(_) => function.linkage != Linkage::Internal && function.attributes.inlining != Inlining::Always,
        Op::Load(_) => function[inst.args[0]].ty.address_space() != Some(AddressSpace::Private),
        Op::FNeg | Op::Intrinsic(Intrinsic::FAbs) => {
            matches!(function[inst.args[0]].op, Op::Param(_) | Op::Load(_)) && is_input(function, inst.args[0])
        }
        _ => false,
    }
}
