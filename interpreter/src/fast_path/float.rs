//! Plain arithmetic on `float` and `double`, and changes of sign in any format.

use wavediff_ir::{BinaryOp, DenormalMode, Flags, FloatKind, FloatPredicate, Intrinsic, Op, Scalar};

use crate::compute::Operation;
use crate::value::{Column, Format, lanes_where};

/// Runs the commonest operations over all lanes on the host's floats, and returns the lanes for which that is all.
pub(crate) fn apply(operation: &Operation<'_>, columns: &[&Column], out: &mut Column) -> u64 {
    let Scalar::Float(kind) = operation.operands[0] else { return 0 };
    let is_plain = (operation.context.flags - Flags::CONTRACT).is_empty();
    if is_plain && matches!(operation.op, Op::FNeg | Op::Intrinsic(Intrinsic::FAbs)) {
        let (cleared, flipped) = if matches!(operation.op, Op::FNeg) { (0, kind.sign()) } else { (kind.sign(), 0) };
        out.fill_with(|lane| columns[0].bits[lane] & !cleared ^ flipped);
        return u64::MAX;
    }
    if !is_plain || operation.denormals(kind) != DenormalMode::default() {
        return 0;
    }
    macro_rules! on_host {
        ($float:ty, $bits:ty) => {{
            let x = |operand: usize, lane: usize| <$float>::from_bits(columns[operand].bits[lane] as $bits);
            let bits = |value: $float| u64::from(value.to_bits());
            match *operation.op {
                Op::Binary(BinaryOp::FAdd) => out.fill_with(|lane| bits(x(0, lane) + x(1, lane))),
                Op::Binary(BinaryOp::FSub) => out.fill_with(|lane| bits(x(0, lane) - x(1, lane))),
                Op::Binary(BinaryOp::FMul) => out.fill_with(|lane| bits(x(0, lane) * x(1, lane))),
                Op::Binary(BinaryOp::FDiv) => out.fill_with(|lane| bits(x(0, lane) / x(1, lane))),
                Op::Intrinsic(Intrinsic::Fma) => out.fill_with(|lane| bits(x(0, lane).mul_add(x(1, lane), x(2, lane)))),
                Op::FCmp(predicate) => {
                    out.fill_with(|lane| holds(predicate, x(0, lane).into(), x(1, lane).into()).into());
                }
                _ => return 0,
            }
            lanes_where(|lane| !<$float>::from_bits(out.bits[lane] as $bits).is_nan())
        }};
    }
    match kind {
        FloatKind::Single => on_host!(f32, u32),
        FloatKind::Double => on_host!(f64, u64),
        FloatKind::Half | FloatKind::BFloat => 0,
    }
}

/// As a number, a predicate has a bit for each relation under which it holds.
#[inline]
fn holds(predicate: FloatPredicate, a: f64, b: f64) -> bool {
    let relation = u8::from(a == b) | u8::from(a > b) << 1 | u8::from(a < b) << 2;
    predicate as u8 & if relation == 0 { 8 } else { relation } != 0
}
