//! The libraries that both the interpreter and the emulator call, each held to something other than itself. A bug in one
//! would cancel out in every comparison of the two.

use half::{bf16, f16};
use rustc_apfloat::ieee::{BFloat, Double, Half};
use rustc_apfloat::{Float, FloatConvert, Round};

/// The value of a positive finite pattern, by the standard's formula.
fn value(bits: u16, fraction_bits: i32) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> fraction_bits), f64::from(bits & ((1 << fraction_bits) - 1)));
    let (bias, leading) = ((1 << (14 - fraction_bits)) - 1, if exponent == 0 { 0.0 } else { 2f64.powi(fraction_bits) });
    (leading + fraction) * 2f64.powi(exponent.max(1) - bias - fraction_bits)
}

/// Every number of a format, and the points at and beside the middle of each gap, in every rounding mode.
fn assert_rounds<To: Float>(fraction_bits: i32, decode: fn(u16) -> f64, encode: fn(f32) -> u16)
where
    Double: FloatConvert<To>,
{
    let infinity: u16 = 0x7fff >> fraction_bits << fraction_bits;
    for low in 0..infinity {
        // The pattern of infinity stands for the next power of two here, as it does in rounding.
        let (high, number) = (low + 1, value(low, fraction_bits));
        let (middle, even) = (number.midpoint(value(high, fraction_bits)), high & !1);
        assert_eq!((decode(low), decode(low | 0x8000)), (number, -number), "{low:#x}");
        for (point, nearest, above) in
            [(number, low, low), (middle.next_down(), low, high), (middle, even, high), (middle.next_up(), high, high)]
        {
            let round = |point: f64, mode| {
                let rounded: To = Double::from_bits(point.to_bits().into()).convert_r(mode, &mut false).value;
                rounded.to_bits() as u16
            };
            let modes = [Round::NearestTiesToEven, Round::TowardZero, Round::TowardPositive, Round::TowardNegative];
            assert_eq!(modes.map(|mode| round(point, mode)), [nearest, low, above, low], "{point:e}");
            assert_eq!(modes.map(|mode| round(-point, mode) ^ 0x8000), [nearest, low, low, above], "-{point:e}");
        }
        let middle = middle as f32;
        assert_eq!([middle.next_down(), middle, middle.next_up()].map(encode), [low, even, high], "{middle:e}");
    }
}

#[test]
fn narrow_floats_convert_as_the_standard_says() {
    assert_rounds::<Half>(10, |bits| f16::from_bits(bits).to_f64(), |single| f16::from_f32(single).to_bits());
    assert_rounds::<BFloat>(7, |bits| bf16::from_bits(bits).to_f64(), |single| bf16::from_f32(single).to_bits());
}

/// Both sides compute in doubles, and round to at most a single.
#[test]
fn functions_agree_with_the_host_far_beyond_single_precision() {
    type Function = fn(f64) -> f64;
    let pairs: [(&str, Function, Function); 3] =
        [("exp2", libm::exp2, f64::exp2), ("log2", libm::log2, f64::log2), ("sin", libm::sin, f64::sin)];
    for (name, theirs, hosts) in pairs {
        for argument in (0..=u32::MAX).step_by(16_411).map(|bits| f64::from(f32::from_bits(bits))) {
            let (got, expected) = (theirs(argument), hosts(argument));
            let is_close = got.to_bits().abs_diff(expected.to_bits()) <= 4 || got.is_nan() && expected.is_nan();
            assert!(is_close, "{name}({argument:e}) is {got:e}, and the host has {expected:e}");
        }
    }
}
