//! The commonest instructions, run in one loop without a call on hosts with AVX2.
//!
//! Tests hold each to its plain definition.

use wavediff_isa::LaneMask;

use super::accumulator::{Accumulator, WIDTH};
use super::op::{Op, OpKind};
use crate::LANES;
use crate::rows::WAVE32;
use crate::vector::Adjustment;
use crate::wave::{SCALARS, Scalar, Wave};

/// A `match` on [`OpKind::code`], with each arm once as it is and once after `$reload`.
macro_rules! dispatch {
    ($code:expr, $reload:expr; $($kind:ident => $arm:expr,)*) => {{
        struct Code<const RELOADS: bool>;
        #[expect(non_upper_case_globals, reason = "each is named after its kind")]
        impl<const RELOADS: bool> Code<RELOADS> {
            $(const $kind: u8 = OpKind::$kind.code(RELOADS);)*
        }
        // A kind without an arm is an error here.
        const _: fn(OpKind) = |($(OpKind::$kind)|*)| ();
        match $code {
            $(Code::<false>::$kind => $arm, Code::<true>::$kind => { $reload; $arm })*
            _ => unreachable!("every code is that of a kind"),
        }
    }};
}

/// Runs the operations that `ops` starts with, and gives the rest from the first that needs its step's action.
/// `round` is what a loop repeats, for as long as the wave stays within `until` executed instructions. All its
/// rounds but the last are counted here.
#[inline]
#[target_feature(enable = "avx2,fma")]
pub(super) fn run<'a, const N: usize>(
    wave: &mut Wave,
    ops: &'a [Op],
    round: &'a [Op],
    until: u64,
    is_neutral: bool,
) -> &'a [Op] {
    match (N, wave.is_all_active::<N>()) {
        (LANES, true) => run_in::<{ LANES / WIDTH }, true>(wave, ops, round, until, is_neutral),
        (LANES, false) => run_in::<{ LANES / WIDTH }, false>(wave, ops, round, until, is_neutral),
        (_, true) => run_in::<{ WAVE32 / WIDTH }, true>(wave, ops, round, until, is_neutral),
        (_, false) => run_in::<{ WAVE32 / WIDTH }, false>(wave, ops, round, until, is_neutral),
    }
}

/// A row of the wave fills `G` of the host's registers.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn run_in<'a, const G: usize, const IS_ALL_ACTIVE: bool>(
    wave: &mut Wave,
    ops: &'a [Op],
    round: &'a [Op],
    until: u64,
    is_neutral: bool,
) -> &'a [Op] {
    let Some(first) = ops.first() else { return ops };
    let mut a = Accumulator::<G>::load(&wave.rows[usize::from(first.rows[0])]);
    // No inline operation writes EXEC.
    let exec = if IS_ALL_ACTIVE { LaneMask::first((G * WIDTH) as u32) } else { wave.exec() };
    let active = Accumulator::<G>::spread(exec);
    let mut ops = ops.iter();
    while let Some(op) = ops.clone().next() {
        macro_rules! row {
            ($slot:expr) => {
                Accumulator::<G>::load(&wave.rows[usize::from(op.rows[$slot])])
            };
        }
        macro_rules! store {
            ($value:expr, $offset:literal) => {{
                let row = &mut wave.rows[usize::from(op.target) + $offset];
                if IS_ALL_ACTIVE { $value } else { Accumulator::load(row).blend($value, active) }.store(row);
            }};
        }
        // An arm that ends in this writes no VGPR.
        macro_rules! only {
            ($effect:expr) => {{
                $effect;
                ops.next();
                continue;
            }};
        }
        // The step's action knows the other modes, and which NaN the hardware gives.
        macro_rules! float {
            ($result:expr) => {{
                let result = $result;
                if !is_neutral || result.has_nan() {
                    std::hint::cold_path();
                    break;
                }
                result
            }};
        }
        macro_rules! compare {
            (|$x:ident, $y:ident| $holds:expr) => {{
                let sign = Accumulator::splat(op.scalars[0].flip);
                let ($x, $y) = (a.xor(sign), row!(1).xor(sign));
                only!(write_mask::<G>(wave, op, LaneMask($holds.gather().0 ^ inversion(op)) & exec))
            }};
        }
        macro_rules! scalar {
            (|$x:ident, $y:ident| $result_and_scc:expr) => {{
                let ($x, $y) = (op.scalars[0].read(wave), op.scalars[1].read(wave));
                only!((wave.sgprs[usize::from(op.target) % SCALARS], wave.scc) = $result_and_scc)
            }};
        }
        macro_rules! scalar_compare {
            ($operator:tt) => {
                (op.scalars[0].read(wave) $operator op.scalars[1].read(wave)) != op.inverts
            };
        }
        macro_rules! repeat {
            ($($operator:tt)?) => {{
                $(
                    let counter = &mut wave.sgprs[usize::from(op.counter) % SCALARS];
                    *counter = counter.wrapping_add(op.stride);
                    wave.scc = scalar_compare!($operator);
                )?
                let length = u64::from(op.target);
                if wave.scc != op.repeats_on || until - wave.executed < 2 * length {
                    std::hint::cold_path();
                    break;
                }
                (wave.executed, ops) = (wave.executed + length, round.iter());
                continue;
            }};
        }
        a = dispatch! { op.code, a = row!(0);
            Step => break,
            Broadcast => {
                only!(Accumulator::<G>::splat(op.scalars[0].read(wave)).store(&mut wave.rows[usize::from(op.rows[1])]))
            },
            Adjust => {
                let Adjustment { left, right, clear, flip } = op.adjustment;
                let (left, right) = (Accumulator::splat(left.into()), Accumulator::splat(right.into()));
                a = a.shift_left(left).shift_right_signed(right).and(Accumulator::splat(!clear));
                a = a.xor(Accumulator::splat(flip));
                only!(a.store(&mut wave.rows[usize::from(op.rows[1])]))
            },
            Repeat => repeat!(),
            LessAndRepeat => repeat!(<),
            EqualAndRepeat => repeat!(==),

            ScalarMove => only!(wave.sgprs[usize::from(op.target) % SCALARS] = op.scalars[0].read(wave)),
            ScalarAddSigned => scalar!(|x, y| (x.wrapping_add(y), (x as i32).checked_add(y as i32).is_none())),
            ScalarAddUnsigned => scalar!(|x, y| x.overflowing_add(y)),
            ScalarAddWithCarry => scalar!(|x, y| x.carrying_add(y, wave.scc)),
            ScalarLess => only!(wave.scc = scalar_compare!(<)),
            ScalarEqual => only!(wave.scc = scalar_compare!(==)),

            Move => a,
            Add => a.add(row!(1)),
            Sub => a.sub(row!(1)),
            SubFrom => row!(1).sub(a),
            Mul => a.mul(row!(1)),
            And => a.and(row!(1)),
            Or => a.or(row!(1)),
            Xor => a.xor(row!(1)),
            ShiftLeft => a.shift_left(row!(1)),
            ShiftRight => a.shift_right(row!(1)),
            ShiftRightSigned => a.shift_right_signed(row!(1)),
            Add3 => a.add(row!(1)).add(row!(2)),
            XorAdd => a.xor(row!(1)).add(row!(2)),
            ShiftAdd => a.shift_left(row!(1)).add(row!(2)),
            ShiftOr => a.shift_left(row!(1)).or(row!(2)),
            AndOr => a.and(row!(1)).or(row!(2)),
            MulAddWide => {
                let (b, c, d) = (row!(1), row!(2), row!(3));
                let low = a.mul(b).add(c);
                // The high dword of a product is at most 2^32 - 2, so it has room for the low dword's carry.
                let high = a.mul_high(b).sub(low.is_less(c)).add(d);
                if op.mask_out.is_some() {
                    write_mask::<G>(wave, op, high.is_less(d).gather() & exec);
                }
                store!(high, 1);
                low
            },
            AddCarryOut => {
                let sum = a.add(row!(1));
                write_mask::<G>(wave, op, sum.is_less(a).gather() & exec);
                sum
            },
            AddCarryInOut => {
                let carry = read_mask(wave, op);
                let sum = a.add(row!(1)).sub(carry);
                if op.mask_out.is_some() {
                    write_mask::<G>(wave, op, sum.is_less(a).or(sum.equals(a).and(carry)).gather() & exec);
                }
                sum
            },
            Select => a.blend(row!(1), read_mask(wave, op)),
            Less => compare!(|x, y| x.is_less_signed(y)),
            Greater => compare!(|x, y| y.is_less_signed(x)),
            Equal => compare!(|x, y| x.equals(y)),

            FloatAdd => float!(a.float_add(row!(1))),
            FloatSub => float!(a.float_sub(row!(1))),
            FloatSubFrom => float!(row!(1).float_sub(a)),
            FloatMul => float!(a.float_mul(row!(1))),
            FloatMulAdd => float!(a.float_mul_add(row!(1), row!(2))),
            FloatAddProduct => float!(row!(1).float_mul_add(row!(2), a)),
        };
        store!(a, 0);
        ops.next();
    }
    ops.as_slice()
}

#[inline(always)]
fn inversion(op: &Op) -> u64 {
    u64::from(op.inverts).wrapping_neg()
}

#[inline(always)]
fn mask_at<const G: usize>(first: u8) -> Scalar {
    if G * WIDTH == LANES { Scalar::Pair(first.into()) } else { Scalar::Dword(first.into()) }
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn read_mask<const G: usize>(wave: &Wave, op: &Op) -> Accumulator<G> {
    Accumulator::spread(LaneMask(wave.read(mask_at::<G>(op.mask_in)) ^ inversion(op)))
}

#[inline(always)]
fn write_mask<const G: usize>(wave: &mut Wave, op: &Op, mask: LaneMask) {
    if let Some(first) = op.mask_out {
        wave.write(mask_at::<G>(first), mask.0);
    }
}
