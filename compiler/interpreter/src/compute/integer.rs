//! Operations on integers and pointers of up to 64 bits.
//!
//! Each is a function of fixed bits that runs over all 64 lanes, so none may panic on any input. The lanes that are
//! not fixed are done again, one by one.

use std::cmp::Ordering;

use multiversion::multiversion;
use wavediff_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic, Op};

use super::{Flow, Operation, Rule};
use crate::UndefinedKind;
use crate::stop::{Result, Stop};
use crate::value::{Cell, Column, lanes_of, lanes_where, mask, signed};

struct Lanes<'a> {
    operation: &'a Operation<'a>,
    args: &'a [&'a [Column]],
    out: &'a mut Column,
    /// The width of the first operand.
    width: u32,
    flags: Flags,
}

#[multiversion(targets("x86_64+avx2+bmi2"))]
pub(super) fn apply(operation: &Operation<'_>, args: &[&[Column]], out: &mut Column) -> Result {
    let lanes = Lanes { operation, args, out, width: operation.operands[0].bits(), flags: operation.context.flags };
    match *operation.op {
        Op::Binary(op) => lanes.binary(op),
        Op::ICmp(predicate) => lanes.compare(predicate),
        Op::Cast(op) => lanes.cast(op),
        Op::Intrinsic(intrinsic) => return lanes.intrinsic(intrinsic),
        _ => return Err(operation.unsupported()),
    }
    Ok(())
}

/// Whether operands in this order satisfy a predicate.
#[inline]
pub(super) fn holds(predicate: IntPredicate, order: Ordering) -> bool {
    use IntPredicate::*;
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// Finds the undefined behaviour of a division of any width.
pub(super) fn check_division(op: BinaryOp, width: u32, args: &[&[Column]], active: u64) -> Result {
    let (dividend, divisor) = (args[0], args[1]);
    let word_width = |word: usize| (width - word as u32 * 64).min(64);
    let least = |word: usize| u64::from(word + 1 == divisor.len()) << (word_width(word) - 1);
    let loose = divisor.iter().fold(0, |loose, word| loose | word.loose());
    for lane in lanes_of(active & (loose | divisor[0].lanes_with(0) | divisor[0].lanes_with(mask(word_width(0))))) {
        let may_be = |value: &[Column], bits: &dyn Fn(usize) -> u64| {
            value.iter().enumerate().all(|(word, column)| column.get(lane).may_be(bits(word), word_width(word)))
        };
        let stop = |values: &[&[Column]], kind| {
            let mut cells = values.iter().copied().flatten().map(|column| column.get(lane));
            let open = cells.find(|cell| cell.fixed().is_none());
            Err(open.map_or(Stop::Undefined(kind, lane), |cell| Stop::not_fixed(cell, kind, "a division", lane)))
        };
        if may_be(divisor, &|_| 0) {
            return stop(&[divisor], UndefinedKind::DivisionByZero);
        }
        let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        if is_signed && may_be(divisor, &|word| mask(word_width(word))) && may_be(dividend, &least) {
            return stop(args, UndefinedKind::DivisionOverflow);
        }
    }
    Ok(())
}

impl Lanes<'_> {
    #[inline(always)]
    fn map<const N: usize>(self, flow: Flow, value: impl Fn([u64; N]) -> u64) {
        self.map_or_poison(flow, value, false, |_| false);
    }

    /// `is_poison` counts only if `checked`.
    #[inline(always)]
    fn map_or_poison<const N: usize>(
        self,
        flow: Flow,
        value: impl Fn([u64; N]) -> u64,
        checked: bool,
        is_poison: impl Fn([u64; N]) -> bool,
    ) {
        let mut columns = [&self.args[0][0]; N];
        for (column, words) in columns.iter_mut().zip(&self.args[..N]) {
            *column = &words[0];
        }
        let bits = |lane: usize| std::array::from_fn(|index| columns[index].bits[lane]);
        let result_mask = mask(self.operation.result.bits());
        self.out.fill_with(|lane| value(bits(lane)) & result_mask);
        if checked {
            self.out.poison = lanes_where(|lane| is_poison(bits(lane)));
        }
        if columns.iter().any(|column| column.loose() != 0) {
            self.loose_lanes(&columns, flow, checked, &|bits| {
                let bits = std::array::from_fn(|index| bits[index]);
                (!(checked && is_poison(bits))).then(|| value(bits))
            });
        }
    }

    #[inline(never)]
    fn loose_lanes(self, columns: &[&Column], flow: Flow, checked: bool, function: &dyn Fn(&[u64]) -> Option<u64>) {
        let fragile = checked && (!self.flags.is_empty() || matches!(self.operation.op, Op::Intrinsic(Intrinsic::Abs)));
        let rule = Rule { flow, operands: self.operation.operands, width: self.operation.result.bits(), fragile };
        let poison = columns.iter().fold(0, |all, column| all | column.poison);
        let loose = columns.iter().fold(0, |all, column| all | column.loose());
        self.out.poison |= poison;
        let lanes = loose & !poison & self.operation.context.active;
        super::each_lane(columns, lanes, self.out, |cells| rule.apply(cells, function));
    }

    /// Addition, subtraction or multiplication, where `exact` computes without wrapping.
    #[inline(always)]
    fn wrapping(self, flow: Flow, value: impl Fn(u64, u64) -> u64, exact: impl Fn(i128, i128) -> i128) {
        let (width, nuw, nsw) = (self.width, self.flags.contains(Flags::NUW), self.flags.contains(Flags::NSW));
        if width > 32 {
            let wraps = |[a, b]: [u64; 2]| {
                nuw && overflows(false, a, b, width, &exact) || nsw && overflows(true, a, b, width, &exact)
            };
            return self.map_or_poison(flow, |[a, b]| value(a, b), nuw || nsw, wraps);
        }
        // Up to 32 bits, `value` is exact too. Flipping the sign bit and taking it away extends the sign.
        let sign = 1 << (width - 1);
        let extended = move |bits: u64| (bits ^ sign).wrapping_sub(sign);
        let wraps = |[a, b]: [u64; 2]| {
            nuw & (value(a, b) >> width != 0) | nsw & (value(extended(a), extended(b)).wrapping_add(sign) >> width != 0)
        };
        self.map_or_poison(flow, |[a, b]| value(a & mask(32), b & mask(32)), nuw || nsw, wraps);
    }

    /// The count of a shift that cannot give poison and is the same in all lanes, which the host does much faster.
    #[inline(always)]
    fn plain_shift(&self) -> Option<u64> {
        let (column, count) = (&self.args[1][0], self.args[1][0].bits[0]);
        let is_uniform =
            column.loose() == 0 && column.bits.iter().fold(0, |differing, bits| differing | bits ^ count) == 0;
        (is_uniform && self.flags.is_empty() && count < self.width.into()).then_some(count)
    }

    #[inline(always)]
    fn binary(self, op: BinaryOp) {
        let (width, flags) = (self.width, self.flags);
        let s = move |bits| signed(bits, width);
        let exact = flags.contains(Flags::EXACT);
        let urem = |[a, b]: [u64; 2]| a.checked_rem(b).unwrap_or(0);
        let srem = |[a, b]: [u64; 2]| s(a).checked_rem(s(b)).unwrap_or(0) as u64;
        let too_far = move |count: u64| count >= width.into();
        let bad_right_shift = |[a, b]: [u64; 2]| too_far(b) || exact && a >> (b & 63) << (b & 63) != a;
        match op {
            BinaryOp::Add => self.wrapping(Flow::Add, u64::wrapping_add, i128::wrapping_add),
            BinaryOp::Sub => self.wrapping(Flow::Sub, u64::wrapping_sub, i128::wrapping_sub),
            BinaryOp::Mul => self.wrapping(Flow::Mul, u64::wrapping_mul, i128::wrapping_mul),
            BinaryOp::UDiv => {
                self.map_or_poison(Flow::Opaque, |[a, b]| a.checked_div(b).unwrap_or(0), exact, |x| urem(x) != 0);
            }
            BinaryOp::SDiv => {
                let quotient = |[a, b]: [u64; 2]| s(a).checked_div(s(b)).unwrap_or(0) as u64;
                self.map_or_poison(Flow::Opaque, quotient, exact, |x| srem(x) != 0);
            }
            BinaryOp::URem => self.map(Flow::Opaque, urem),
            BinaryOp::SRem => self.map(Flow::Opaque, srem),
            BinaryOp::Shl if let Some(count) = self.plain_shift() => self.map(Flow::Moves(1), |[a]| a << count),
            BinaryOp::LShr if let Some(count) = self.plain_shift() => self.map(Flow::Moves(1), |[a]| a >> count),
            BinaryOp::Shl => {
                let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
                let shifted = move |[a, b]: [u64; 2]| a << (b & 63) & mask(width);
                self.map_or_poison(Flow::Moves(1), shifted, true, |[a, b]| {
                    too_far(b) || nuw && shifted([a, b]) >> b != a || nsw && s(shifted([a, b])) >> b != s(a)
                });
            }
            BinaryOp::LShr => self.map_or_poison(Flow::Moves(1), |[a, b]| a >> (b & 63), true, bad_right_shift),
            BinaryOp::AShr => {
                self.map_or_poison(Flow::Moves(1), |[a, b]| (s(a) >> (b & 63)) as u64, true, bad_right_shift);
            }
            BinaryOp::And => self.map(Flow::And, |[a, b]| a & b),
            BinaryOp::Or => {
                self.map_or_poison(Flow::Or, |[a, b]| a | b, flags.contains(Flags::DISJOINT), |[a, b]| a & b != 0);
            }
            BinaryOp::Xor => self.map(Flow::Xor, |[a, b]| a ^ b),
            BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul | BinaryOp::FDiv | BinaryOp::FRem => {
                unreachable!("the verifier gives {op:?} float operands")
            }
        }
    }

    #[inline(always)]
    fn compare(self, predicate: IntPredicate) {
        let (sign, same_sign) = (1 << (self.width - 1), self.flags.contains(Flags::SAME_SIGN));
        let bias = if predicate.is_signed() { sign } else { 0 };
        let [less, equal, greater] = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|o| holds(predicate, o));
        let (flow, signs_differ) = (Flow::Compare(predicate), |[a, b]: [u64; 2]| (a ^ b) & sign != 0);
        if less == greater {
            return self.map_or_poison(flow, |[a, b]| ((a == b) == equal).into(), same_sign, signs_differ);
        }
        // Flipping all bits reverses the order, so one test of "less" serves all eight predicates.
        let flip = if less == equal { !bias } else { bias };
        self.map_or_poison(flow, |[a, b]| ((a ^ flip < b ^ flip) != equal).into(), same_sign, signs_differ);
    }

    #[inline(always)]
    fn cast(self, op: CastOp) {
        let (from, to, flags) = (self.width, self.operation.result.bits(), self.flags);
        if from == to {
            return self.out.copy(&self.args[0][0], self.operation.context.active, 0);
        }
        if op == CastOp::SExt {
            return self.map(Flow::Moves(1), |[a]| signed(a, from) as u64);
        }
        self.map_or_poison(
            Flow::Moves(1),
            |[a]| a,
            !flags.is_empty(),
            |[a]| {
                flags.contains(Flags::NUW) && a > mask(to)
                    || flags.contains(Flags::NSW) && signed(a, to) != signed(a, from)
                    || flags.contains(Flags::NNEG) && signed(a, from) < 0
            },
        );
    }

    #[inline(never)]
    fn intrinsic(self, intrinsic: Intrinsic) -> Result {
        use Intrinsic::*;
        let width = self.width;
        let s = move |bits| signed(bits, width);
        let unused = 64 - width;
        let is_signed = matches!(
            intrinsic,
            SMin | SMax | SCmp | SAddSat | SSubSat | SShlSat | SAddOverflow | SSubOverflow | SMulOverflow
        );
        let number = move |bits| number(is_signed, bits, width);
        let saturate = move |value| saturate(is_signed, value, width) as u64;
        let overflow = |lanes: Self, exact: fn(i128, i128) -> i128| {
            lanes.map(Flow::Opaque, |[a, b]| overflows(is_signed, a, b, width, exact).into());
        };
        let flag = || self.args[1][0].get(self.operation.context.active.trailing_zeros() as usize) != Cell::Fixed(0);
        let joined = move |high: u64, low: u64| u128::from(high) << width | u128::from(low);
        let count = move |bits: u64| bits % u64::from(width);
        match intrinsic {
            Abs => {
                let checked = flag();
                self.map_or_poison(Flow::Opaque, |[a]| s(a).unsigned_abs(), checked, |[a]| a == 1 << (width - 1));
            }
            Ctlz | Cttz => {
                let (checked, leading) = (flag(), intrinsic == Ctlz);
                let zeros = |a: u64| if leading { (a << unused).leading_zeros() } else { a.trailing_zeros() };
                self.map_or_poison(Flow::Opaque, |[a]| zeros(a).min(width).into(), checked, |[a]| a == 0);
            }
            SMin | UMin => self.map(Flow::Opaque, |[a, b]| if number(a) < number(b) { a } else { b }),
            SMax | UMax => self.map(Flow::Opaque, |[a, b]| if number(a) > number(b) { a } else { b }),
            SCmp | UCmp => self.map(Flow::Opaque, |[a, b]| number(a).cmp(&number(b)) as i64 as u64),
            CtPop => self.map(Flow::Opaque, |[a]| a.count_ones().into()),
            BSwap => self.map(Flow::Moves(1), |[a]| a.swap_bytes() >> unused),
            BitReverse => self.map(Flow::Moves(1), |[a]| a.reverse_bits() >> unused),
            FShl => self.map(Flow::Moves(2), |[a, b, c]| (joined(a, b) << count(c) >> width) as u64),
            FShr => self.map(Flow::Moves(2), |[a, b, c]| (joined(a, b) >> count(c)) as u64),
            SAddSat | UAddSat => self.map(Flow::Opaque, |[a, b]| saturate(number(a) + number(b))),
            SSubSat | USubSat => self.map(Flow::Opaque, |[a, b]| saturate(number(a) - number(b))),
            SShlSat | UShlSat => {
                let value = |[a, b]: [u64; 2]| saturate(number(a) << (b & 63));
                self.map_or_poison(Flow::Opaque, value, true, |[_, b]| b >= width.into());
            }
            SAddOverflow | UAddOverflow => overflow(self, i128::wrapping_add),
            SSubOverflow | USubOverflow => overflow(self, i128::wrapping_sub),
            SMulOverflow | UMulOverflow => overflow(self, i128::wrapping_mul),
            PtrMask => self.map(Flow::And, |[a, b]| a & b),
            _ => return self.target_intrinsic(intrinsic),
        }
        Ok(())
    }

    fn target_intrinsic(self, intrinsic: Intrinsic) -> Result {
        use Intrinsic::*;
        let width = self.width;
        let is_signed = matches!(intrinsic, Sbfe | MulI24 | MulHiI24 | SDot2 | SDot4 | SDot8);
        let field = move |bits: u64, size: u32, index: u32| number(is_signed, bits >> (size * index), size);
        let distances = move |a, b, size: u32, masked: bool| -> u64 {
            let counted = (0..32 / size).filter(|&index| !masked || field(b, size, index) != 0);
            counted.map(|index| field(a, size, index).abs_diff(field(b, size, index)) as u64).sum()
        };
        match intrinsic {
            Ubfe | Sbfe => self.map(Flow::Moves(1), |[a, offset, size]| {
                let shifted = (number(is_signed, a, width) >> (offset as u32 % width)) as u64;
                match size as u32 % width {
                    0 => 0,
                    size => field(shifted, size, 0) as u64,
                }
            }),
            Sffbh => self.map(Flow::Opaque, |[a]| match signed(a, width) {
                0 | -1 => u64::MAX,
                a => ((a ^ a >> 63).leading_zeros() - (64 - width)).into(),
            }),
            Perm => self.map(Flow::Moves(2), |[a, b, selectors]| {
                let byte = |index: u32| permuted_byte(a << 32 | b, selectors >> (8 * index) & 255) << (8 * index);
                (0..4).map(byte).sum()
            }),
            AlignByte => self.map(Flow::Moves(2), |[a, b, c]| (a << 32 | b) >> (8 * (c & 3))),
            Lerp => self.map(Flow::Opaque, |[a, b, c]| {
                let mean = |index| (field(a, 8, index) + field(b, 8, index) + (field(c, 8, index) & 1)) >> 1;
                (0..4).map(|index| (mean(index) as u64) << (8 * index)).sum()
            }),
            SadU8 => self.map(Flow::Opaque, |[a, b, c]| distances(a, b, 8, false).wrapping_add(c)),
            SadHiU8 => self.map(Flow::Opaque, |[a, b, c]| (distances(a, b, 8, false) << 16).wrapping_add(c)),
            SadU16 => self.map(Flow::Opaque, |[a, b, c]| distances(a, b, 16, false).wrapping_add(c)),
            MsadU8 => self.map(Flow::Opaque, |[a, b, c]| distances(a, b, 8, true).wrapping_add(c)),
            MulU24 | MulI24 | MulHiU24 | MulHiI24 => {
                let dropped = if matches!(intrinsic, MulU24 | MulI24) { 0 } else { 32 };
                self.map(Flow::Opaque, |[a, b]| ((field(a, 24, 0) * field(b, 24, 0)) >> dropped) as u64);
            }
            SDot2 | UDot2 | SDot4 | UDot4 | SDot8 | UDot8 => {
                let size = match intrinsic {
                    SDot2 | UDot2 => 16,
                    SDot4 | UDot4 => 8,
                    _ => 4,
                };
                self.map(Flow::Opaque, |[a, b, c, clamp]| {
                    let products = (0..32 / size).map(|index| field(a, size, index) * field(b, size, index));
                    let sum = products.sum::<i128>() + field(c, 32, 0);
                    (if clamp == 0 { sum } else { saturate(is_signed, sum, 32) }) as u64
                });
            }
            MbcntLo | MbcntHi => {
                let first = if intrinsic == MbcntLo { 0 } else { 32 };
                self.map(Flow::Opaque, |[bits, base, lane]| {
                    base.wrapping_add((bits << first & !(u64::MAX << (lane & 63))).count_ones().into())
                });
            }
            _ => return Err(self.operation.unsupported()),
        }
        Ok(())
    }
}

/// The number that the low `width` bits stand for.
#[inline]
fn number(is_signed: bool, bits: u64, width: u32) -> i128 {
    if is_signed { signed(bits, width).into() } else { (bits & mask(width)).into() }
}

/// The nearest number that fits in `width` bits.
pub(super) fn saturate(is_signed: bool, value: i128, width: u32) -> i128 {
    let least = if is_signed { -1 << (width - 1) } else { 0 };
    value.clamp(least, least + i128::from(mask(width)))
}

/// A product of two `u64`s may wrap an `i128`, but never into the range of a `u64`.
#[inline]
fn overflows(is_signed: bool, a: u64, b: u64, width: u32, exact: impl Fn(i128, i128) -> i128) -> bool {
    let result = exact(number(is_signed, a, width), number(is_signed, b, width));
    result != number(is_signed, result as u64, width)
}

fn permuted_byte(bytes: u64, selector: u64) -> u64 {
    match selector {
        0..8 => bytes >> (8 * selector) & 255,
        8..12 => (bytes >> (16 * (selector - 8) + 15) & 1) * 255,
        12 => 0,
        _ => 255,
    }
}
