//! Operations with an operand or result of more than 64 bits, lane by lane and straight from their definitions.

use num_bigint::{BigInt, Sign};
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};
use smallvec::SmallVec;
use wavediff_ir::{BinaryOp, CastOp, Flags, FloatKind, Intrinsic, Op, Scalar};

use super::Operation;
use super::integer::holds;
use crate::stop::Result;
use crate::value::{Cell, Column, Format, Partial, lanes_of};

pub(super) fn apply(operation: &Operation<'_>, args: &[&[Column]], out: &mut [Column]) -> Result {
    let (mut cells, mut last_cells, mut result) = (Vec::new(), Vec::new(), Vec::new());
    for lane in lanes_of(operation.context.active) {
        cells.clear();
        cells.extend(args.iter().copied().flatten().map(|column| column.get(lane)));
        if cells != last_cells {
            result = lane_result(operation, &cells, out.len())?;
            std::mem::swap(&mut cells, &mut last_cells);
        }
        out.iter_mut().zip(&result).for_each(|(column, &cell)| column.set(lane, cell));
    }
    Ok(())
}

/// `cells` holds the words of all operands.
fn lane_result(operation: &Operation<'_>, cells: &[Cell], words: usize) -> Result<Vec<Cell>> {
    if let Some(poison) = Cell::poison_of(cells) {
        return Ok(vec![poison; words]);
    }
    let ends = |end: fn(Partial) -> u64| {
        let mut rest = cells.iter();
        let operand = |ty: &Scalar| {
            let mut digits = SmallVec::<[u32; 8]>::new();
            for (start, cell) in (0..ty.bits()).step_by(64).zip(&mut rest) {
                let word = end(cell.known((ty.bits() - start).min(64)));
                digits.extend_from_slice(&[word as u32, (word >> 32) as u32]);
            }
            BigInt::from_slice(Sign::Plus, &digits)
        };
        operation.operands.iter().map(operand).collect::<SmallVec<[BigInt; 3]>>()
    };
    let lows = ends(|known| known.bits);
    let is_open = cells.iter().any(|cell| cell.fixed().is_none());
    let highs = is_open.then(|| ends(Partial::high)).filter(|highs| *highs != lows);
    let width = operation.result.bits();
    let at = |operands: &[BigInt]| Ok(evaluate(operation, operands)?.map(|value| cut(value, width)));
    let (value, unknown) = if let Some(highs) = highs {
        let is_fragile = !operation.context.flags.is_empty() || matches!(operation.op, Op::Intrinsic(Intrinsic::Abs));
        let (Some(low), Some(high), false) = (at(&lows)?, at(&highs)?, is_fragile) else {
            return Ok(vec![Cell::Doubtful; words]);
        };
        let moves_bits = moved_operands(operation.op).is_some_and(|data| lows[data..] == highs[data..]);
        (low.clone(), if moves_bits { low ^ high } else { ones(width) })
    } else {
        let Some(value) = at(&lows)? else { return Ok(vec![Cell::Poison; words]) };
        (value, BigInt::ZERO)
    };
    let word = |value: &BigInt, index| value.iter_u64_digits().nth(index).unwrap_or(0);
    let undef = cells.iter().any(|cell| cell.is_undef());
    Ok((0..words).map(|index| Partial::new(word(&value, index), word(&unknown, index), undef).into()).collect())
}

/// If setting a bit in the first so many operands can only set bits of the result, their number.
fn moved_operands(op: &Op) -> Option<usize> {
    match op {
        Op::Binary(BinaryOp::And | BinaryOp::Or) | Op::Intrinsic(Intrinsic::FShl | Intrinsic::FShr) => Some(2),
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
        | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt | CastOp::IntToPtr)
        | Op::Intrinsic(Intrinsic::BSwap | Intrinsic::BitReverse) => Some(1),
        _ => None,
    }
}

fn ones(width: u32) -> BigInt {
    (BigInt::one() << width) - 1
}

/// The low bits of a value.
fn cut(value: BigInt, width: u32) -> BigInt {
    if value.is_negative() || value.bits() > width.into() { value & ones(width) } else { value }
}

/// The integers of one width, read as signed or as unsigned.
#[derive(Clone, Copy)]
struct Domain {
    width: u32,
    signed: bool,
}

impl Domain {
    /// The number that the low bits of a value stand for.
    fn read(self, value: &BigInt) -> BigInt {
        let low = cut(value.clone(), self.width);
        if self.signed && low.bit((self.width - 1).into()) { low - (BigInt::one() << self.width) } else { low }
    }

    fn holds(self, value: &BigInt) -> bool {
        self.read(value) == *value
    }

    fn saturate(self, value: BigInt) -> BigInt {
        let least = if self.signed { -BigInt::one() << (self.width - 1) } else { BigInt::ZERO };
        value.clamp(least.clone(), least + ones(self.width))
    }
}

/// The result for unsigned operands, not yet cut to its width; `None` is poison.
fn evaluate(operation: &Operation<'_>, args: &[BigInt]) -> Result<Option<BigInt>> {
    let (width, flags) = (operation.operands[0].bits(), operation.context.flags);
    let signed = Domain { width, signed: true };
    Ok(match (operation.op, operation.operands[0], operation.result) {
        (Op::Binary(op), ..) => binary(*op, flags, width, &args[0], &args[1]),
        (Op::ICmp(predicate), ..) => {
            let domain = Domain { width, signed: predicate.is_signed() };
            let signs_differ = signed.read(&args[0]).is_negative() != signed.read(&args[1]).is_negative();
            let truth = holds(*predicate, domain.read(&args[0]).cmp(&domain.read(&args[1])));
            (!(flags.contains(Flags::SAME_SIGN) && signs_differ)).then(|| truth.into())
        }
        (Op::Cast(_), ..) if flags.contains(Flags::NNEG) && signed.read(&args[0]).is_negative() => None,
        (Op::Cast(op), _, Scalar::Float(kind)) => {
            Some(to_float(&Domain { width, signed: *op == CastOp::SiToFp }.read(&args[0]), kind).into())
        }
        (op, Scalar::Float(kind), Scalar::Int(width)) => from_float(op, kind, &args[0], width),
        (Op::Cast(CastOp::SExt), ..) => Some(signed.read(&args[0])),
        (Op::Cast(_), _, to) => {
            let fits = |signed| Domain { width: to.bits(), signed }.holds(&Domain { width, signed }.read(&args[0]));
            keeps_promises(flags, fits).then(|| args[0].clone())
        }
        (Op::Intrinsic(which), Scalar::Int(_), _) => {
            intrinsic(*which, width, args).ok_or_else(|| operation.unsupported())?
        }
        _ => return Err(operation.unsupported()),
    })
}

/// Checks `nuw` and `nsw`, given whether the unsigned or the signed result fits.
fn keeps_promises(flags: Flags, fits: impl Fn(bool) -> bool) -> bool {
    (!flags.contains(Flags::NUW) || fits(false)) && (!flags.contains(Flags::NSW) || fits(true))
}

fn binary(op: BinaryOp, flags: Flags, width: u32, a: &BigInt, b: &BigInt) -> Option<BigInt> {
    use BinaryOp::*;
    let wrapping = |exact: &dyn Fn(BigInt, BigInt) -> BigInt| {
        let fits = |signed| {
            let domain = Domain { width, signed };
            domain.holds(&exact(domain.read(a), domain.read(b)))
        };
        keeps_promises(flags, fits).then(|| exact(a.clone(), b.clone()))
    };
    let count = b.to_u32().filter(|&count| count < width);
    let domain = Domain { width, signed: matches!(op, SDiv | SRem | AShr) };
    let (x, y, exact) = (domain.read(a), domain.read(b), flags.contains(Flags::EXACT));
    match op {
        Add => wrapping(&|a, b| a + b),
        Sub => wrapping(&|a, b| a - b),
        Mul => wrapping(&|a, b| a * b),
        Shl => count.and_then(|count| wrapping(&|a, _| a << count)),
        UDiv | SDiv => x.checked_div(&y).filter(|quotient| !exact || quotient * &y == x),
        URem | SRem => (!y.is_zero()).then(|| x % y),
        LShr | AShr => count.filter(|&count| !exact || (a & ones(count)).is_zero()).map(|count| x >> count),
        And => Some(a & b),
        Or => (!flags.contains(Flags::DISJOINT) || (a & b).is_zero()).then(|| a | b),
        Xor => Some(a ^ b),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("no float is wide"),
    }
}

/// The outer `None` stands for an intrinsic that has no wide form.
fn intrinsic(intrinsic: Intrinsic, width: u32, args: &[BigInt]) -> Option<Option<BigInt>> {
    use Intrinsic::*;
    let signed = matches!(
        intrinsic,
        Abs | SMin | SMax | SCmp | SAddSat | SSubSat | SShlSat | SAddOverflow | SSubOverflow | SMulOverflow
    );
    let domain = Domain { width, signed };
    let numbers: SmallVec<[BigInt; 3]> = args.iter().map(|bits| domain.read(bits)).collect();
    let (a, b) = (&numbers[0], &numbers[numbers.len().min(2) - 1]);
    let reversed = |size: u32| {
        let pieces = (0..width).step_by(size as usize).map(|start| a >> start & ones(size));
        pieces.fold(BigInt::ZERO, |result, piece| result << size | piece)
    };
    let funnel_count = || (&args[2] % width).to_u32().unwrap_or(0);
    Some(Some(match intrinsic {
        Abs if !b.is_zero() && !domain.holds(&a.abs()) => return Some(None),
        Ctlz | Cttz if !b.is_zero() && a.is_zero() => return Some(None),
        Abs => a.abs(),
        Ctlz => (u64::from(width) - a.bits()).into(),
        Cttz => a.trailing_zeros().unwrap_or(width.into()).into(),
        CtPop => a.magnitude().count_ones().into(),
        SMin | UMin => a.min(b).clone(),
        SMax | UMax => a.max(b).clone(),
        SCmp | UCmp => (a.cmp(b) as i8).into(),
        BSwap => reversed(8),
        BitReverse => reversed(1),
        FShl => (a << width | b) << funnel_count() >> width,
        FShr => (a << width | b) >> funnel_count(),
        SAddSat | UAddSat => domain.saturate(a + b),
        SSubSat | USubSat => domain.saturate(a - b),
        SShlSat | UShlSat => {
            return Some(args[1].to_u32().filter(|&count| count < width).map(|count| domain.saturate(a << count)));
        }
        SAddOverflow | UAddOverflow => (!domain.holds(&(a + b))).into(),
        SSubOverflow | USubOverflow => (!domain.holds(&(a - b))).into(),
        SMulOverflow | UMulOverflow => (!domain.holds(&(a * b))).into(),
        _ => return None,
    }))
}

fn to_float(value: &BigInt, kind: FloatKind) -> u64 {
    let dropped = value.bits().saturating_sub(64);
    let top = (value.magnitude() >> dropped).to_u64().unwrap_or(0);
    let inexact = value.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    kind.encode_integer(value.is_negative(), top | u64::from(inexact), dropped as i32)
}

fn from_float(op: &Op, kind: FloatKind, bits: &BigInt, width: u32) -> Option<BigInt> {
    let value = kind.decode(bits.to_u64()?).trunc();
    let domain = Domain { width, signed: matches!(op, Op::Cast(CastOp::FpToSi) | Op::Intrinsic(Intrinsic::FpToSiSat)) };
    match (op, BigInt::from_f64(value)) {
        (Op::Cast(_), number) => number.filter(|number| domain.holds(number)),
        (_, Some(number)) => Some(domain.saturate(number)),
        _ if value.is_nan() => Some(BigInt::ZERO),
        _ => Some(domain.saturate(ones(width) * value.signum() as i32)),
    }
}
