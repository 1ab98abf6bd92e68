//! Generic float instructions, computed in double precision and rounded once more to their own.
//!
//! That second rounding changes no sum, product, quotient or root. An `s16` is a half, as it is to GlobalISel.

use super::arithmetic::{Formula, Inputs, meets, ones, signed};

fn fraction_bits(bits: u32) -> u32 {
    match bits {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

fn sign(bits: u32) -> u128 {
    1 << (bits - 1)
}

fn infinity(bits: u32) -> u128 {
    ones(bits - 1) & !ones(fraction_bits(bits))
}

fn quiet_bit(bits: u32) -> u128 {
    1 << (fraction_bits(bits) - 1)
}

fn is_signalling(value: u128, bits: u32) -> bool {
    value & ones(bits - 1) > infinity(bits) && value & quiet_bit(bits) == 0
}

fn decode(value: u128, bits: u32) -> f64 {
    let (exponent, fraction) = ((value >> 10 & 31) as i32, f64::from(value as u16 & 0x3ff));
    let half = match exponent {
        0 => fraction * 2_f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2_f64.powi(exponent - 25),
    };
    match bits {
        16 if value & sign(16) != 0 => -half,
        16 => half,
        32 => f32::from_bits(value as u32).into(),
        _ => f64::from_bits(value as u64),
    }
}

fn encode(value: f64, bits: u32) -> u128 {
    match bits {
        _ if value.is_nan() => infinity(bits) | quiet_bit(bits),
        16 => {
            // Codes rise with the size, so a carry out of the fraction gives the next exponent.
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
            let units = (value.abs() * 2_f64.powi(10 - exponent)).round_ties_even().min(4096.0) as u128;
            (units + ((exponent + 14) << 10) as u128).min(infinity(16)) | u128::from(value.is_sign_negative()) << 15
        }
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits().into(),
    }
}

impl Inputs {
    /// A value as the mode leaves it on its way in or out.
    fn flushed(&self, value: u128, bits: u32, is_input: bool) -> u128 {
        let denormals = if bits == 32 { self.mode.denormals_f32 } else { self.mode.denormals_f16_f64 };
        let keeps = if is_input { denormals.inputs } else { denormals.outputs };
        if keeps || value & infinity(bits) != 0 { value } else { value & sign(bits) }
    }

    fn floats(&self) -> [f64; 3] {
        [self.a, self.b, self.c].map(|it| decode(self.flushed(it, self.bits, true), self.bits))
    }

    fn rounded(&self, exact: f64) -> u128 {
        self.flushed(encode(exact, self.result_bits), self.result_bits, false)
    }

    fn unary(&self, compute: fn(f64) -> f64) -> u128 {
        self.rounded(compute(self.floats()[0]))
    }

    fn binary(&self, compute: fn(f64, f64) -> f64) -> u128 {
        let [a, b, _] = self.floats();
        self.rounded(compute(a, b))
    }

    /// The smaller or the larger, where -0 is below +0. A NaN wins only if it `spreads`.
    fn extreme(&self, is_max: bool, spreads: bool) -> u128 {
        let [a, b, _] = self.floats();
        self.rounded(match (a.is_nan(), b.is_nan()) {
            (false, false) if a.total_cmp(&b).is_gt() == is_max => a,
            (false, false) => b,
            _ if spreads => f64::NAN,
            (true, _) => b,
            (false, _) => a,
        })
    }

    fn has_signalling(&self) -> bool {
        is_signalling(self.a, self.bits) || is_signalling(self.b, self.bits)
    }

    fn fused(&self) -> u128 {
        let [a, b, c] = self.floats();
        self.rounded(if self.bits == 32 { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) })
    }

    fn integer(&self, size: u128, is_negative: bool) -> u128 {
        let size = if self.result_bits == 32 { (size as f32).into() } else { size as f64 };
        self.rounded(if is_negative { -size } else { size })
    }

    /// The exponent that leaves a fraction from 0.5 up to 1, or 0 if there is none.
    fn exponent(&self) -> i32 {
        let value = self.floats()[0].abs();
        let (normal, lift) = if value < 1e-300 { (value * 2_f64.powi(100), 100) } else { (value, 0) };
        if value == 0.0 || !value.is_finite() { 0 } else { (normal.to_bits() >> 52) as i32 - 1022 - lift }
    }

    /// The bit that `llvm.is.fpclass` has for the first source.
    fn class(&self) -> u32 {
        let (size, infinity) = (self.a & ones(self.bits - 1), infinity(self.bits));
        let rank = match size {
            _ if size > infinity => return u32::from(!is_signalling(self.a, self.bits)),
            0 => 0,
            _ if size & infinity == 0 => 1,
            _ => 2 + u32::from(size == infinity),
        };
        if self.a & sign(self.bits) == 0 { 6 + rank } else { 5 - rank }
    }
}

/// A value times a power of two, rounded only by the last product.
fn scaled(mut value: f64, exponent: i128) -> f64 {
    let mut rest = exponent.clamp(-2200, 2200) as i32;
    while rest.abs() > 1000 {
        let step = if rest > 0 { 1000 } else { -960 };
        (value, rest) = (value * 2_f64.powi(step), rest - step);
    }
    value * 2_f64.powi(rest)
}

pub(super) fn compare(inputs: &Inputs) -> u128 {
    let [a, b, _] = inputs.floats();
    meets(inputs, a.partial_cmp(&b))
}

pub(super) fn formulas(name: &str) -> &'static [Formula] {
    match name.trim_start_matches("STRICT_") {
        "FNEG" => &[|it| it.a ^ sign(it.bits)],
        "FABS" => &[|it| it.a & !sign(it.bits)],
        "FCOPYSIGN" => &[|it| it.a & !sign(it.bits) | it.b >> (it.b_bits - 1) << (it.bits - 1)],
        "FADD" => &[|it| it.binary(|a, b| a + b)],
        "FSUB" => &[|it| it.binary(|a, b| a - b)],
        "FMUL" => &[|it| it.binary(|a, b| a * b)],
        "FDIV" => &[|it| it.binary(|a, b| a / b)],
        "FREM" => &[|it| it.binary(|a, b| a % b)],
        "FMA" => &[Inputs::fused],
        "FMAD" => &[|it| it.rounded(decode(it.binary(|a, b| a * b), it.bits) + it.floats()[2])],
        "FMINNUM" | "FMINIMUMNUM" => &[|it| it.extreme(false, false)],
        "FMAXNUM" | "FMAXIMUMNUM" => &[|it| it.extreme(true, false)],
        "FMINNUM_IEEE" => &[|it| it.extreme(false, it.has_signalling())],
        "FMAXNUM_IEEE" => &[|it| it.extreme(true, it.has_signalling())],
        "FMINIMUM" => &[|it| it.extreme(false, true)],
        "FMAXIMUM" => &[|it| it.extreme(true, true)],
        "FCANONICALIZE" | "FPEXT" | "FPTRUNC" => &[|it| it.unary(|a| a)],
        "FSQRT" => &[|it| it.unary(f64::sqrt)],
        "FCEIL" => &[|it| it.unary(f64::ceil)],
        "FFLOOR" => &[|it| it.unary(f64::floor)],
        "INTRINSIC_TRUNC" => &[|it| it.unary(f64::trunc)],
        "INTRINSIC_ROUND" => &[|it| it.unary(f64::round)],
        "INTRINSIC_ROUNDEVEN" | "FRINT" | "FNEARBYINT" => &[|it| it.unary(f64::round_ties_even)],
        "FEXP" => &[|it| it.unary(f64::exp)],
        "FEXP2" => &[|it| it.unary(f64::exp2)],
        "FEXP10" => &[|it| it.unary(|a| 10_f64.powf(a))],
        "FLOG" => &[|it| it.unary(f64::ln)],
        "FLOG2" => &[|it| it.unary(f64::log2)],
        "FLOG10" => &[|it| it.unary(f64::log10)],
        "FSIN" => &[|it| it.unary(f64::sin)],
        "FCOS" => &[|it| it.unary(f64::cos)],
        "FPOW" => &[|it| it.binary(f64::powf)],
        "FLDEXP" => &[|it| it.rounded(scaled(it.floats()[0], signed(it.b, it.b_bits)))],
        "FFREXP" => &[|it| it.rounded(scaled(it.floats()[0], (-it.exponent()).into())), |it| it.exponent() as u128],
        "IS_FPCLASS" => &[|it| it.b >> it.class() & 1],
        "UITOFP" => &[|it| it.integer(it.a, false)],
        "SITOFP" => &[|it| it.integer(signed(it.a, it.bits).unsigned_abs(), signed(it.a, it.bits) < 0)],
        // Legalized code counts on the hardware's saturation.
        "FPTOUI" | "FPTOUI_SAT" => &[|it| (it.floats()[0] as u128).min(ones(it.result_bits))],
        "FPTOSI" | "FPTOSI_SAT" => &[|it| {
            let most = ones(it.result_bits - 1) as i128;
            (it.floats()[0] as i128).clamp(!most, most) as u128
        }],
        _ => &[],
    }
}

/// The bits of an operand such as `float 1.000000e+00` or `half 0xH3C00`. A `float` is written as a `double`.
pub(super) fn literal(text: &str) -> Option<u64> {
    let (ty, number) = text.split_once(' ')?;
    if let Some(digits) = number.strip_prefix("0xH").or(number.strip_prefix("0xR")) {
        return u64::from_str_radix(digits, 16).ok();
    }
    let double = match number.strip_prefix("0x") {
        Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        None => number.parse().ok()?,
    };
    let bits = double.to_bits();
    match ty {
        "double" => Some(bits),
        "float" if double.is_nan() => Some(bits >> 63 << 31 | 0x7f80_0000 | bits >> 29 & 0x7f_ffff),
        "float" => Some((double as f32).to_bits().into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_is_kept_and_a_tie_goes_to_the_even_one() {
        for code in 0..0x7c00 {
            let (own, next) = (decode(code, 16), if code == 0x7bff { 65536.0 } else { decode(code + 1, 16) });
            assert_eq!([encode(own, 16), encode(-own, 16)], [code, code | 0x8000]);
            assert_eq!(encode(own.midpoint(next), 16), code + code % 2);
        }
        assert_eq!([1e9, f64::INFINITY].map(|it| encode(it, 16)), [0x7c00; 2]);
    }
}
