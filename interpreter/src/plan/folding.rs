//! What a compiler may fold an expression of constants to.

use wavediff_ir::family::IntrinsicFamily;
use wavediff_ir::{CastOp, Function, Inst, Op, Value};

use super::{Variables, leaf_cells};
use crate::compute::{Context, Operand, Rewriting, compute};
use crate::value::{Cell, Column, part_count};

/// The most operations in a row that are followed.
const DEPTH: u32 = 4;
/// With the depth, this bounds the work for each value.
const MAX_OPERANDS: usize = 4;

/// Cells that hold each element of a value, if it is computed from constants alone.
pub(super) fn fold(function: &Function, value: Value) -> Option<Vec<Cell>> {
    let cells = || match evaluate(function, value) {
        Some(parts) => parts.iter().map(|part| part.get(0)).collect(),
        // A compiler folds more than arithmetic, such as a `phi` of one constant, or a comparison of addresses.
        None => vec![Cell::Doubtful],
    };
    is_constant(function, value, DEPTH).then(cells)
}

fn is_constant(function: &Function, value: Value, depth: u32) -> bool {
    let Inst { op, args, .. } = &function[value];
    let is_pure =
        depth > 0 && (1..=MAX_OPERANDS).contains(&args.len()) && op.access().is_none() && !matches!(op, Op::Call(_));
    function.as_constant(value).is_some() || is_pure && args.iter().all(|&arg| is_constant(function, arg, depth - 1))
}

fn is_arithmetic(op: &Op) -> bool {
    use IntrinsicFamily::*;
    match op {
        Op::Cast(cast) => *cast != CastOp::AddrSpaceCast,
        Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Freeze => true,
        Op::ExtractElement | Op::InsertElement | Op::Shuffle(_) | Op::ExtractValue(_) => true,
        Op::Intrinsic(it) => matches!(
            it.family(),
            Integer(_) | TargetInteger(_) | Float(_) | Approximate(_) | TargetFloat(_) | Reduction(_)
        ),
        _ => false,
    }
}

/// The parts of such a value, in the first lane, if it takes only arithmetic on numbers.
fn evaluate(function: &Function, value: Value) -> Option<Vec<Column>> {
    let Inst { op, args, ty, flags, .. } = &function[value];
    let constant = function.as_constant(value).filter(|_| ty.element().is_some());
    let mut parts = (constant.is_some() || is_arithmetic(op)).then(|| vec![Column::default(); part_count(*ty)])?;
    if let Some(constant) = constant {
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
