//! What generic instructions compute for one element. Where the result is poison, any will do.

use std::cmp::Ordering;

use wavediff_emulator::FloatMode;

use super::float;

/// Gives a result, of which only the low bits count.
pub(crate) type Formula = fn(&Inputs) -> u128;

/// The sources of a formula, with zeros above their bits.
pub(crate) struct Inputs {
    pub(crate) a: u128,
    pub(crate) b: u128,
    pub(crate) c: u128,
    /// The widths of the first two, and of the result.
    pub(crate) bits: u32,
    pub(crate) b_bits: u32,
    pub(crate) result_bits: u32,
    pub(crate) mode: FloatMode,
    /// What `G_ANYEXT` takes its new bits from.
    pub(crate) garbage: u128,
}

pub(crate) fn ones(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits.min(128)).unwrap_or(0)
}

pub(super) fn signed(value: u128, bits: u32) -> i128 {
    let unused = 128 - bits.clamp(1, 128);
    (value << unused) as i128 >> unused
}

impl Inputs {
    fn x(&self) -> i128 {
        signed(self.a, self.bits)
    }

    fn y(&self) -> i128 {
        signed(self.b, self.bits)
    }

    /// The hardware takes an amount modulo the width, and legalized code may count on that.
    fn amount(&self) -> u32 {
        (self.b % u128::from(self.bits.next_power_of_two())) as u32
    }

    fn leading_zeros(&self) -> u128 {
        (self.a.leading_zeros() - (128 - self.bits)).into()
    }

    fn saturate(&self, exact: i128) -> u128 {
        let most = ones(self.bits - 1) as i128;
        exact.clamp(!most, most) as u128
    }

    fn overflows(&self, exact: Option<i128>) -> u128 {
        exact.is_none_or(|it| it != signed(it as u128, self.bits)).into()
    }

    fn carries(&self, exact: Option<u128>) -> u128 {
        exact.is_none_or(|it| it > ones(self.bits)).into()
    }

    /// The high half of the unsigned product.
    fn high_product(&self) -> u128 {
        let (low, high) = self.a.carrying_mul(self.b, 0);
        if self.bits == 128 { high } else { low >> self.bits | high << (128 - self.bits) }
    }

    /// The `bits` bits of `high` and `low` together that start at bit `first`.
    fn funnel(&self, high: u128, low: u128, first: u32) -> u128 {
        low.checked_shr(first).unwrap_or(0) | high.checked_shl(self.bits - first).unwrap_or(0)
    }

    fn turn(&self, amount: u128) -> u32 {
        (amount % u128::from(self.bits)) as u32
    }

    fn carry_in(&self) -> u128 {
        self.c & 1
    }
}

const ADD: Formula = |it| it.a.wrapping_add(it.b);
const SUB: Formula = |it| it.a.wrapping_sub(it.b);
const MUL: Formula = |it| it.a.wrapping_mul(it.b);
const ADD_CARRY: Formula = |it| ADD(it).wrapping_add(it.carry_in());
const SUB_CARRY: Formula = |it| SUB(it).wrapping_sub(it.carry_in());
const UDIV: Formula = |it| it.a.checked_div(it.b).unwrap_or(0);
const UREM: Formula = |it| it.a.checked_rem(it.b).unwrap_or(0);
const SDIV: Formula = |it| it.x().checked_div(it.y()).unwrap_or(0) as u128;
const SREM: Formula = |it| it.x().checked_rem(it.y()).unwrap_or(0) as u128;
const ANYEXT: Formula = |it| it.a | it.garbage & !ones(it.bits);
const SEXT: Formula = |it| it.x() as u128;
const UNSIGNED_MAD: Formula = |it| MUL(it).wrapping_add(it.c);
const SIGNED_MAD: Formula = |it| it.x().wrapping_mul(it.y()).wrapping_add(signed(it.c, 64)) as u128;

/// A formula for each result of the instruction with this name after its `G_`, or of an intrinsic. There is none
/// if it is not known.
pub(super) fn formulas(name: &str) -> &'static [Formula] {
    match name {
        "ADD" => &[ADD],
        "PTR_ADD" => &[|it| it.a.wrapping_add(signed(it.b, it.b_bits) as u128)],
        "SUB" => &[SUB],
        "MUL" | "AMDGPU_S_MUL_U64_U32" | "AMDGPU_S_MUL_I64_I32" => &[MUL],
        "mul.u24" => &[|it| (it.a & ones(24)) * (it.b & ones(24))],
        "mul.i24" => &[|it| (signed(it.a, 24) * signed(it.b, 24)) as u128],
        "UDIV" => &[UDIV],
        "UREM" => &[UREM],
        "SDIV" => &[SDIV],
        "SREM" => &[SREM],
        "UDIVREM" => &[UDIV, UREM],
        "SDIVREM" => &[SDIV, SREM],
        "UMULH" => &[Inputs::high_product],
        "SMULH" => &[|it| {
            let corrections = [(it.x(), it.b), (it.y(), it.a)].map(|(sign, other)| if sign < 0 { other } else { 0 });
            corrections.into_iter().fold(it.high_product(), u128::wrapping_sub)
        }],
        "AND" | "PTRMASK" => &[|it| it.a & it.b],
        "OR" => &[|it| it.a | it.b],
        "XOR" => &[|it| it.a ^ it.b],
        "SHL" => &[|it| it.a << it.amount()],
        "LSHR" => &[|it| it.a >> it.amount()],
        "ASHR" => &[|it| (it.x() >> it.amount()) as u128],
        "FSHL" => &[|it| it.funnel(it.a, it.b, it.bits - it.turn(it.c))],
        "FSHR" => &[|it| it.funnel(it.a, it.b, it.turn(it.c))],
        "ROTL" => &[|it| it.funnel(it.a, it.a, it.bits - it.turn(it.b))],
        "ROTR" => &[|it| it.funnel(it.a, it.a, it.turn(it.b))],
        "UBFX" => &[|it| it.a >> it.amount() & ones(it.c.min(128) as u32)],
        "SBFX" => {
            &[|it| if it.c == 0 { 0 } else { signed((it.x() >> it.amount()) as u128, it.c.min(128) as u32) as u128 }]
        }
        "UMIN" => &[|it| it.a.min(it.b)],
        "UMAX" => &[|it| it.a.max(it.b)],
        "SMIN" => &[|it| it.x().min(it.y()) as u128],
        "SMAX" => &[|it| it.x().max(it.y()) as u128],
        "ABS" => &[|it| it.x().unsigned_abs()],
        "ABDU" => &[|it| it.a.abs_diff(it.b)],
        "ABDS" => &[|it| it.x().abs_diff(it.y())],
        "UCMP" => &[|it| it.a.cmp(&it.b) as i128 as u128],
        "SCMP" => &[|it| it.x().cmp(&it.y()) as i128 as u128],
        "UADDSAT" => &[|it| it.a.saturating_add(it.b).min(ones(it.bits))],
        "USUBSAT" => &[|it| it.a.saturating_sub(it.b)],
        "SADDSAT" => &[|it| it.saturate(it.x().saturating_add(it.y()))],
        "SSUBSAT" => &[|it| it.saturate(it.x().saturating_sub(it.y()))],
        "USHLSAT" => &[|it| it.a.saturating_mul(1 << it.amount()).min(ones(it.bits))],
        "SSHLSAT" => &[|it| it.saturate(it.x().saturating_mul(1 << it.amount().min(126)))],
        "UADDO" => &[ADD, |it| it.carries(it.a.checked_add(it.b))],
        "USUBO" => &[SUB, |it| (it.a < it.b).into()],
        "UMULO" => &[MUL, |it| it.carries(it.a.checked_mul(it.b))],
        "SADDO" => &[ADD, |it| it.overflows(it.x().checked_add(it.y()))],
        "SSUBO" => &[SUB, |it| it.overflows(it.x().checked_sub(it.y()))],
        "SMULO" => &[MUL, |it| it.overflows(it.x().checked_mul(it.y()))],
        "UADDE" => &[ADD_CARRY, |it| it.carries(it.a.checked_add(it.b).and_then(|sum| sum.checked_add(it.carry_in())))],
        "USUBE" => {
            &[SUB_CARRY, |it| it.carries(it.a.checked_sub(it.b).and_then(|rest| rest.checked_sub(it.carry_in())))]
        }
        "AMDGPU_MAD_U64_U32" => &[UNSIGNED_MAD, |it| UNSIGNED_MAD(it) >> 64 & 1],
        "AMDGPU_MAD_I64_I32" => &[SIGNED_MAD, |it| SIGNED_MAD(it) >> 64 & 1],
        "CTPOP" => &[|it| it.a.count_ones().into()],
        "CTLZ" | "CTLZ_ZERO_UNDEF" => &[Inputs::leading_zeros],
        "CTTZ" | "CTTZ_ZERO_UNDEF" => &[|it| it.a.trailing_zeros().min(it.bits).into()],
        "AMDGPU_FFBH_U32" => &[|it| if it.a == 0 { u128::MAX } else { it.leading_zeros() }],
        "AMDGPU_FFBL_B32" => &[|it| if it.a == 0 { u128::MAX } else { it.a.trailing_zeros().into() }],
        "BITREVERSE" => &[|it| it.a.reverse_bits() >> (128 - it.bits)],
        "BSWAP" => &[|it| it.a.swap_bytes() >> (128 - it.bits)],
        "TRUNC" | "ZEXT" | "PTRTOINT" | "INTTOPTR" => &[|it| it.a],
        "AMDGPU_COPY_SCC_VCC" | "AMDGPU_COPY_VCC_SCC" => &[|it| it.a & 1],
        "SEXT" => &[SEXT],
        "ANYEXT" => &[ANYEXT],
        "SEXT_INREG" => &[|it| signed(it.a, it.b.min(128) as u32) as u128],
        "SELECT" => &[|it| if it.a & 1 != 0 { it.b } else { it.c }],
        _ => float::formulas(name),
    }
}

/// What a load does with a value that is narrower than its result.
pub(super) fn extension(load: &str) -> Formula {
    match load {
        "ZEXTLOAD" => |it| it.a,
        "SEXTLOAD" => SEXT,
        _ => ANYEXT,
    }
}

/// What an atomic stores, from the old value and its operands.
pub(super) fn update(name: &str) -> Option<Formula> {
    Some(match name.strip_prefix("ATOMICRMW_").unwrap_or(name) {
        "ATOMIC_CMPXCHG" | "ATOMIC_CMPXCHG_WITH_SUCCESS" => |it| if it.a == it.b { it.c } else { it.a },
        // The new value and the expected one are a vector.
        "AMDGPU_ATOMIC_CMPXCHG" => |it| if it.a == it.b >> it.bits { it.b } else { it.a },
        own if own == name => return None,
        "XCHG" => |it| it.b,
        "NAND" => |it| !(it.a & it.b),
        "MIN" => formulas("SMIN")[0],
        "MAX" => formulas("SMAX")[0],
        "FMIN" => formulas("FMINNUM")[0],
        "FMAX" => formulas("FMAXNUM")[0],
        "UINC_WRAP" => |it| if it.a >= it.b { 0 } else { it.a + 1 },
        "UDEC_WRAP" => |it| if it.a == 0 || it.a > it.b { it.b } else { it.a - 1 },
        "USUB_COND" => |it| it.a.checked_sub(it.b).unwrap_or(it.a),
        "USUB_SAT" => formulas("USUBSAT")[0],
        own => *formulas(own).first()?,
    })
}

/// Whether the outcome of a comparison has its bit in the third source: equal 1, greater 2, less 4, unordered 8.
pub(super) fn meets(inputs: &Inputs, outcome: Option<Ordering>) -> u128 {
    let bit = match outcome {
        Some(Ordering::Equal) => 0,
        Some(Ordering::Greater) => 1,
        Some(Ordering::Less) => 2,
        None => 3,
    };
    inputs.c >> bit & 1
}

/// The formula for an operand such as `intpred(slt)`, and the outcomes that [meet](meets) it.
pub(super) fn predicate(text: &str) -> Option<(Formula, i64)> {
    const FLOAT: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
        "true",
    ];
    const INTEGER: [&str; 7] = ["", "eq", "gt", "ge", "lt", "le", "ne"];
    let (formula, names, name): (Formula, &[&str], _) = match text.strip_suffix(')')?.split_once('(')? {
        ("floatpred", name) => (float::compare, &FLOAT, name),
        ("intpred", name) if name.starts_with('s') => (|it| meets(it, Some(it.x().cmp(&it.y()))), &INTEGER, &name[1..]),
        ("intpred", name) => (|it| meets(it, Some(it.a.cmp(&it.b))), &INTEGER, name.trim_start_matches('u')),
        _ => return None,
    };
    Some((formula, names.iter().position(|&it| it == name)? as i64))
}

/// The value of an operand such as `i32 -1`.
pub(crate) fn literal(text: &str) -> Option<i128> {
    match text.split_once(' ')?.1 {
        "true" => Some(1),
        "false" => Some(0),
        digits => digits.parse().ok(),
    }
}
