//! What an atomic stores. Float atomics always round to nearest.

use half::{bf16, f16};
use wavediff_isa::{AtomicOp, Chip, Features, Format, Inst, Type};

use super::locate::Space;
use crate::float::{Float, Nans, extreme};
use crate::{Denormals, FloatMode};

/// How a float atomic treats the numbers that are not ordinary.
#[derive(Clone, Copy)]
pub(super) struct FloatRules {
    denormals: Denormals,
    /// Whether a signalling NaN wins a minimum or a maximum.
    keeps_signalling: bool,
}

impl FloatRules {
    /// LDS follows the wave's mode. The memory system has none, and on most chips its `f32` adder flushes.
    pub(super) fn of(inst: &Inst, op: AtomicOp, ty: Type, space: Space, mode: &FloatMode, chip: Chip) -> Self {
        let by_mode = if ty == Type::F32 { mode.denormals_f32 } else { mode.denormals_f16_f64 };
        let by_inputs = Denormals { outputs: by_mode.inputs, ..by_mode };
        let keeps_sums =
            chip.has_feature(Features::SCOPE_BITS) || chip.has_feature(Features::ATOMIC_ADD_KEEPS_DENORMALS);
        let denormals = match (op, ty) {
            _ if chip.has_feature(Features::LDS_ATOMICS_FOLLOW_MODE) => match op {
                _ if inst.op.format() != Format::Ds => Denormals::KEEP,
                AtomicOp::Add => by_mode,
                _ => by_inputs,
            },
            (AtomicOp::Add, Type::F32) if space == Space::Lds => by_mode,
            (AtomicOp::Add, Type::F32) if !keeps_sums => Denormals::FLUSH,
            (AtomicOp::CompareSwap, _) if chip.has_feature(Features::COMPARE_SWAP_FOLLOWS_MODE) => by_inputs,
            _ => Denormals::KEEP,
        };
        let denormals = if ty == Type::V2Bf16 { Denormals::KEEP } else { denormals };
        Self { denormals, keeps_signalling: !chip.has_feature(Features::NO_IEEE_MODE) }
    }
}

/// The new value. `other` is the expected value of a compare-and-swap, or the second operand of a mask-or or a wrap.
pub(super) fn apply(op: AtomicOp, ty: Type, old: u64, [data, other]: [u64; 2], rules: FloatRules) -> u64 {
    let halves = |add: &dyn Fn(u16, u16) -> u64| {
        add(old as u16, data as u16) | add((old >> 16) as u16, (data >> 16) as u16) << 16
    };
    let key = |value: u64| match ty {
        Type::I32 => i128::from(value as i32),
        Type::I64 => i128::from(value as i64),
        _ => i128::from(value),
    };
    match (op, ty) {
        (_, Type::F32) => on_floats::<f32>(op, [old, data, other], rules),
        (_, Type::F64) => on_floats::<f64>(op, [old, data, other], rules),
        (_, Type::V2F16) => halves(&|old, data| on_floats::<f16>(op, [old.into(), data.into(), 0], rules)),
        (_, Type::V2Bf16) => halves(&|old, data| {
            let sum = on_floats::<f32>(op, [old, data, 0].map(|bits| u64::from(bits) << 16), rules);
            bf16::from_f32(f32::of(sum)).to_bits().into()
        }),
        (AtomicOp::Swap, _) => data,
        (AtomicOp::CompareSwap, _) if old == other => data,
        (AtomicOp::CompareSwap, _) => old,
        (AtomicOp::Add, _) => old.wrapping_add(data),
        (AtomicOp::Sub, _) => old.wrapping_sub(data),
        (AtomicOp::ReverseSub, _) => data.wrapping_sub(old),
        (AtomicOp::Min, _) => std::cmp::min_by_key(old, data, |&value| key(value)),
        (AtomicOp::Max, _) => std::cmp::max_by_key(old, data, |&value| key(value)),
        (AtomicOp::And, _) => old & data,
        (AtomicOp::Or, _) => old | data,
        (AtomicOp::Xor, _) => old ^ data,
        (AtomicOp::Inc, _) if old >= data => 0,
        (AtomicOp::Inc, _) => old + 1,
        (AtomicOp::Dec, _) if old == 0 || old > data => data,
        (AtomicOp::Dec, _) => old - 1,
        (AtomicOp::MaskOr, _) => old & !data | other,
        (AtomicOp::SaturatingSub, _) => old.saturating_sub(data),
        (AtomicOp::ConditionalSub, _) => old.checked_sub(data).unwrap_or(old),
        (AtomicOp::Wrap, _) => old.checked_sub(data).unwrap_or(old + other),
        (AtomicOp::ConditionalSwap, _) => {
            let dword = |shift: u32| match (data >> shift) as u32 {
                new @ 0x8000_0000.. => u64::from(new & 0x7fff_ffff) << shift,
                _ => old & u64::from(u32::MAX) << shift,
            };
            dword(0) | dword(32)
        }
        (AtomicOp::OrderedAdd, _) if old as u32 == data as u32 => {
            ((old >> 32) + (data >> 32)) << 32 | u64::from((old as u32).wrapping_add(1))
        }
        (AtomicOp::OrderedAdd, _) => old,
        _ => unreachable!("the atomic {op:?} has no arm"),
    }
}

fn on_floats<F: Float>(op: AtomicOp, operands: [u64; 3], rules: FloatRules) -> u64 {
    let FloatRules { denormals, keeps_signalling } = rules;
    let keep = |value: F, kept: bool| if kept { value } else { value.flushed() };
    let [old, data, expected] = operands.map(|bits| keep(F::of(bits), denormals.inputs));
    let new = match op {
        AtomicOp::Add if (old + data).is_nan() => {
            let nan = [old, data].into_iter().find(|operand| operand.is_nan());
            F::of(nan.map_or(F::FORMAT.default_nan(), |nan| nan.bits() | F::FORMAT.quiet_bit()))
        }
        AtomicOp::Add => old + data,
        AtomicOp::Min | AtomicOp::Max if !keeps_signalling && old.is_nan() && data.is_nan() => {
            F::of(old.bits() | F::FORMAT.quiet_bit())
        }
        AtomicOp::Min | AtomicOp::Max => {
            extreme(old, data, op == AtomicOp::Max, if keeps_signalling { Nans::SignallingWins } else { Nans::Lose })
        }
        _ if old == expected => data,
        _ => old,
    };
    keep(new, denormals.outputs).bits()
}
