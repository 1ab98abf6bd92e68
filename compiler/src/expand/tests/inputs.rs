//! Arguments for a function under test: every value where there are few, else edge values and random ones.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use wavediff_ir::{FloatKind, Function, Scalar, Type};

/// The most bits of input that are tried in every combination.
const EXHAUSTIVE_BITS: u64 = 12;

/// How many inputs are drawn where there are more.
const SAMPLES: usize = 1024;

/// The arguments of each wave, in the form that the interpreter takes.
pub(super) fn waves(function: &Function) -> Vec<Vec<Vec<u8>>> {
    let types: Vec<Type> = function.params.iter().map(|param| function[param.value].ty).collect();
    let bits: u64 = types.iter().map(|ty| ty.bits()).sum();
    let count = match bits {
        ..=EXHAUSTIVE_BITS => 1 << bits.max(6),
        _ if types.iter().any(|ty| ty.address_space().is_some()) => SAMPLES / 8,
        _ => SAMPLES,
    };
    let mut random = ChaCha8Rng::seed_from_u64(bits);
    let mut waves = vec![vec![Vec::new(); types.len()]; count / 64];
    for case in 0..count {
        let (mut digits, mut previous) = (case as u128, 0);
        for (ty, argument) in types.iter().zip(&mut waves[case / 64]) {
            for _ in 0..ty.element_count() {
                let width = ty.element_bits();
                let value = match ty.element().unwrap() {
                    _ if bits <= EXHAUSTIVE_BITS => digits,
                    Scalar::Ptr(_) => (case as u128 + 1) << 12,
                    Scalar::Int(_) => integer(&mut random, width, previous),
                    Scalar::Float(kind) => float(&mut random, kind, previous),
                } & u128::MAX >> (128 - width);
                argument.extend(&value.to_le_bytes()[..width.div_ceil(8) as usize]);
                (digits, previous) = (digits >> width.min(127), value);
            }
        }
    }
    waves
}

/// A value at or beside a power of two, a number of any length, or a near fraction of the previous operand.
fn integer(random: &mut ChaCha8Rng, width: u32, previous: u128) -> u128 {
    let (bit, nudge) = (random.random_range(0..width), random.random_range(-2..=2));
    let magnitude = match random.random_range(0..7) {
        0 => nudge as u128,
        1 => (1u128 << (width - 1)).wrapping_add_signed(nudge),
        2 => (1u128 << bit).wrapping_add_signed(nudge),
        3 => (1u128 << bit | 1 << bit >> [8, 11, 24, 53][random.random_range(0..4)]).wrapping_add_signed(nudge),
        4 => (previous / random.random_range(1..9)).wrapping_add_signed(nudge),
        5 => random.random(),
        _ => random.random::<u128>() >> (127 - bit),
    };
    if random.random_bool(0.25) { magnitude.wrapping_neg() } else { magnitude }
}

/// Special, moderate and arbitrary exponents, with mantissas that lie at or beside a tie.
fn float(random: &mut ChaCha8Rng, kind: FloatKind, previous: u128) -> u128 {
    let fraction_bits = match kind {
        FloatKind::BFloat => 7,
        FloatKind::Half => 10,
        FloatKind::Single => 23,
        FloatKind::Double => 52,
    };
    let top = (1 << (kind.bits() - 1 - fraction_bits)) - 1;
    let exponent: i32 = match random.random_range(0..8) {
        0 => [0, 0, 1, top - 1, top][random.random_range(0..5)],
        1 => (previous >> fraction_bits) as i32 & top,
        2..4 => top / 2 + random.random_range(-3..8),
        4..6 => top / 2 + random.random_range(-30..70),
        _ => random.random_range(0..=top),
    };
    let fraction = match random.random_range(0..4) {
        0 => 0,
        1 => random.random(),
        _ => (random.random::<u128>() << random.random_range(0..=fraction_bits))
            .wrapping_add_signed(random.random_range(-1..=1)),
    };
    u128::from(random.random_bool(0.4)) << (kind.bits() - 1)
        | (exponent.clamp(0, top) as u128) << fraction_bits
        | fraction & ((1 << fraction_bits) - 1)
}
