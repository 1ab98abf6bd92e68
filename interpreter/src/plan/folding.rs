//! What a compiler may fold an expression of constants to.

use wavediff_ir::family::IntrinsicFamily;
use wavediff_ir::{CastOp, Function, Inst, Op, Value};

use super::{Variables, leaf_cells};
use crate::compute::{Context, Operand, Rewriting, compute};
use crate::value::{Cell, Column, part_count};

/// The most operations in a row that are followed.
const DEPTH: u32 = 4;

/// One cell for each part of a value, if it is computed from constants alone.
pub(super) fn fold(function: &Function, value: Value) -> Option<Vec<Cell>> {
    let parts = is_foldable(function, value, DEPTH).then(|| evaluate(function, value))??;
    Some(parts.iter().map(|part| part.get(0)).collect())
}

fn is_foldable(function: &Function, value: Value, depth: u32) -> bool {
    use IntrinsicFamily::*;
    let Inst { op, args, ty, .. } = &function[value];
    let is_arithmetic = match op {
        Op::Const(_) => return ty.element().is_some(),
        Op::Cast(cast) => *cast != CastOp::AddrSpaceCast,
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Freeze => true,
        Op::ExtractElement | Op::InsertElement | Op::Shuffle(_) | Op::ExtractValue(_) => true,
        Op::Intrinsic(it) => matches!(
            it.family(),
            Integer(_) | TargetInteger(_) | Float(_) | Approximate(_) | TargetFloat(_) | Reduction(_)
        ),
        _ => false,
    };
    is_arithmetic && depth > 0 && args.iter().all(|&arg| is_foldable(function, arg, depth - 1))
}

/// Its parts, in the first lane.
fn evaluate(function: &Function, value: Value) -> Option<Vec<Column>> {
    let Inst { op, args, ty, flags, .. } = &function[value];
    let mut parts = vec![Column::default(); part_count(*ty)];
    if let Some(constant) = function.as_constant(value) {
        let cells = leaf_cells(*ty, constant, &Variables::default()).ok()?;
        parts.iter_mut().zip(cells).for_each(|(part, cell)| part.set(0, cell));
        return Some(parts);
    }
    let values: Vec<Vec<Column>> = args.iter().map(|&arg| evaluate(function, arg)).collect::<Option<_>>()?;
    let operands: Vec<_> =
        args.iter().zip(&values).map(|(&arg, parts)| Operand { ty: function[arg].ty, parts }).collect();
    let context = Context {
        active: 1,
        flags: *flags,
        mode: function.attributes.float_mode,
        rewriting: Rewriting::default(),
        exact_approximations: false,
        fast_paths: false,
        ocp_floats: false,
        negates_doubles: false,
        biased_dot_products: false,
        clamps_overflow: false,
    };
    compute(op, *ty, &operands, context, &mut parts).ok().map(|()| parts)
}
