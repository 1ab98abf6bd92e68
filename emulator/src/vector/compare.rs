//! Vector compares and class tests, which come in families.

use half::f16;
use wavediff_isa::{Condition, Kind, Type};

use super::lanewise::{Flush, Input, Operation, each};
use crate::float::Float;

/// The operation of a member of these families.
pub(super) fn operation(kind: Kind) -> Option<Operation> {
    Some(match kind {
        Kind::Compare { condition, ty, .. } => match ty {
            Type::B16 => compare::<u16>(condition),
            Type::I16 => compare::<i16>(condition),
            Type::F16 => compare::<f16>(condition),
            Type::B32 => compare::<u32>(condition),
            Type::I32 => compare::<i32>(condition),
            Type::F32 => compare::<f32>(condition),
            Type::B64 => compare::<u64>(condition),
            Type::I64 => compare::<i64>(condition),
            Type::F64 => compare::<f64>(condition),
            _ => return None,
        },
        Kind::Class { ty: Type::F16, .. } => class::<f16>(),
        Kind::Class { ty: Type::F32, .. } => class::<f32>(),
        Kind::Class { ty: Type::F64, .. } => class::<f64>(),
        _ => return None,
    })
}

fn compare<T: Input + PartialOrd>(condition: Condition) -> Operation {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let [if_less, if_equal, if_greater, if_unordered] =
        [Some(Less), Some(Equal), Some(Greater), None].map(|outcome| condition.holds(outcome));
    each(move |a: T, b: T| {
        let (less, equal, greater) = (a < b, a == b, a > b);
        less & if_less | equal & if_equal | greater & if_greater | !(less | equal | greater) & if_unordered
    })
}

fn class<F: Input + Float>() -> Operation {
    each(|a: F, classes: u32| F::FORMAT.class(a.bits()) & classes != 0).flushing(Flush::Never)
}
