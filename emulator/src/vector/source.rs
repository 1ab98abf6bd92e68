//! The sources of a vector instruction: where each comes from, and the selections and modifiers on the way.

use half::f16;
use wavediff_isa::{Chip, Encoding, Features, Flags, Format, Inst, Kind, Opcode, Operand, Select, Type};

use super::lanewise::Shape;
use crate::Lanes;
use crate::float::{Float, FloatFormat};
use crate::rows::{ALL_LANES, first_lanes};
use crate::wave::{Scalar, Wave, row_of};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    /// A vector register, and the next one for 64 bits.
    Row(usize),
    /// The same value in every lane.
    Uniform(Scalar),
    /// Each lane's bit of a mask.
    Mask(Scalar),
    /// For each lane, the mask of the lanes below it.
    LanesBelow,
}

impl Origin {
    pub(super) fn of(operand: Operand, ty: Type) -> Self {
        match operand.reg().and_then(row_of) {
            Some(row) => Self::Row(row),
            None if ty == Type::Mask => Self::Mask(Scalar::of(operand, ty)),
            None => Self::Uniform(Scalar::of(operand, ty)),
        }
    }

    /// The second dword of a pair.
    fn high_dword(self) -> Self {
        match self {
            Self::Row(row) => Self::Row(row + 1),
            Self::Uniform(Scalar::Pair(first)) => Self::Uniform(Scalar::Dword(first + 1)),
            _ => Self::Uniform(Scalar::Constant(0)),
        }
    }
}

/// How a source's dword is rearranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Whole,
    /// The half-precision number at this bit, converted to single precision.
    Half(u8),
    /// The halves at these two bits, side by side.
    Halves([u8; 2]),
}

/// A selection of a field, then `abs` and `neg`, in the value's highest dword.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Adjustment {
    /// A shift to the left, and then one to the right that extends the sign.
    pub(crate) left: u8,
    pub(crate) right: u8,
    pub(crate) clear: u32,
    pub(crate) flip: u32,
}

impl Adjustment {
    fn select(&mut self, select: Select, signed: bool) {
        let (shift, width) = select.field();
        (self.left, self.right) = ((32 - shift - width) as u8, (32 - width) as u8);
        self.clear |= if signed { 0 } else { u32::MAX.unbounded_shl(width) };
    }

    #[inline(always)]
    pub(super) fn apply<const N: usize>(self, mut row: [u32; N]) -> [u32; N] {
        update(&mut row, |value| ((value << self.left) as i32 >> self.right) as u32 & !self.clear ^ self.flip);
        row
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    origin: Origin,
    pub(super) shape: Shape,
    part: Part,
    adjustment: Adjustment,
}

impl Source {
    pub(super) fn plain(origin: Origin, shape: Shape) -> Self {
        Self { origin, shape, part: Part::Whole, adjustment: Adjustment::default() }
    }

    /// Source `index` of `inst`. A packed instruction has one for its low result and one for its `high` result.
    pub(super) fn of(inst: &Inst, index: usize, shape: Shape, high: bool, chip: Chip) -> Self {
        let (mods, ty) = (&inst.mods, inst.op.srcs()[index]);
        let bit = |set: u8| u32::from(set >> index & 1);
        let sign = if shape.bits() == 16 { 15 } else { 31 };
        let (half, negate) =
            if high { (bit(mods.op_sel_hi), bit(mods.neg_hi)) } else { (bit(mods.op_sel), bit(mods.neg)) };
        let mut source = Self::plain(Origin::of(operand(inst, index, chip), ty), shape);
        (source.adjustment.clear, source.adjustment.flip) = (bit(mods.abs) << sign, negate << sign);
        let is_pair_of_halves = matches!(ty, Type::V2B16 | Type::V2F16 | Type::V2Bf16);
        if inst.encoding == Encoding::Sdwa && index < 2 {
            source.adjustment.select(mods.sdwa.src[index], bit(mods.sext) != 0);
        } else if inst.op.flags().contains(Flags::MIX) {
            match bit(mods.op_sel_hi) {
                0 => source.origin = Origin::of(inst.srcs[index], Type::F32),
                _ => source.part = Part::Half(16 * half as u8),
            }
        } else if is_pair_of_halves && shape.bits() == 32 && inst.op.format() == Format::Vop3p {
            source.part = Part::Halves([16 * half as u8, 16 * bit(mods.op_sel_hi) as u8]);
            source.adjustment.flip = negate << 15 | bit(mods.neg_hi) << 31;
        } else if is_pair_of_halves && shape.bits() == 32 {
            source.adjustment.clear |= bit(mods.abs) << 15;
            source.adjustment.flip |= negate << 15;
        } else if let Kind::Convert(conversion) = inst.op.kind() {
            let selects = if conversion.count == 1 { &Select::ALL[..4] } else { &Select::ALL[4..6] };
            source.adjustment.select(selects[usize::from(mods.op_sel) % selects.len()], false);
        } else if matches!(inst.op, Opcode::VDot4I32Iu8 | Opcode::VDot8I32Iu4) {
            // Their `neg` says which sources are signed.
            source.adjustment.flip = 0;
        } else if inst.op.format() == Format::Vop3p && ty == Type::F32 && chip.has_feature(Features::ALIGNED_DOT_SUMS) {
            source.adjustment.clear = bit(mods.neg_hi) << 31;
        } else if half != 0 && (shape.bits() == 16 || bit(chip.half_operands(inst.op)) != 0) {
            source.adjustment.select(Select::Word1, false);
        } else if half != 0 && matches!(ty, Type::V2B32 | Type::V2F32) {
            source.origin = source.origin.high_dword();
        }
        source
    }

    /// The same, from the high half of its register.
    pub(super) fn in_high_half(mut self) -> Self {
        self.adjustment.select(Select::Word1, false);
        self
    }

    /// Makes it read the row `to` in place of the row `from`.
    pub(super) fn redirect(&mut self, from: usize, to: usize) {
        if matches!(self.origin, Origin::Row(row) if row == from) {
            self.origin = Origin::Row(to);
        }
    }

    /// Where the source is and the adjustment that it needs, if it needs nothing else.
    #[inline]
    pub(super) fn simple(&self) -> Option<(Origin, Option<Adjustment>)> {
        let adjustment = Some(self.adjustment).filter(|&adjustment| adjustment != Adjustment::default());
        (self.part == Part::Whole).then_some((self.origin, adjustment))
    }

    /// The scalar that gives each lane a bit, if this is such a source.
    pub(super) fn mask(&self) -> Option<Scalar> {
        if let Origin::Mask(scalar) = self.origin { Some(scalar) } else { None }
    }

    pub(super) fn dwords(&self) -> usize {
        self.shape.bits().div_ceil(32) as usize
    }

    /// Copies the value to the rows from `to`, before any modifier. A lane loop reads a mask for itself.
    #[inline(always)]
    pub(super) fn fetch<const N: usize>(&self, wave: &mut Wave, to: usize) {
        for index in 0..self.dwords() {
            match self.origin {
                Origin::Row(first) => wave.rows.copy_lanes::<N>(to + index, first + index, ALL_LANES),
                Origin::Uniform(scalar) => {
                    let value = (wave.read(scalar) >> (32 * index)) as u32;
                    *first_lanes(&mut wave.rows[to + index]) = [value; N];
                }
                Origin::Mask(_) => {}
                Origin::LanesBelow => {
                    *first_lanes::<N>(&mut wave.rows[to + index]) =
                        std::array::from_fn(|lane| (((1_u64 << lane) - 1) >> (32 * index)) as u32);
                }
            }
        }
    }

    /// Applies the selection, `abs` and `neg` to a fetched value.
    #[inline(always)]
    pub(super) fn modify<const N: usize>(&self, rows: &mut [Lanes; 2], flushes_half: impl FnOnce() -> bool) {
        let low = first_lanes::<N>(&mut rows[0]);
        match self.part {
            Part::Whole => {}
            Part::Half(shift) if flushes_half() => {
                update(low, |value| f16::of((value >> shift).into()).flushed().to_f32().to_bits());
            }
            Part::Half(shift) => update(low, |value| f16::of((value >> shift).into()).to_f32().to_bits()),
            Part::Halves([first, second]) => update(low, |value| value >> first & 0xffff | value >> second << 16),
        }
        if self.adjustment != Adjustment::default() {
            let top = first_lanes::<N>(&mut rows[usize::from(self.shape.bits() == 64)]);
            *top = self.adjustment.apply(*top);
        }
    }
}

/// Source `index`, with an inline constant in both halves if the opcode repeats it.
pub(super) fn operand(inst: &Inst, index: usize, chip: Chip) -> Operand {
    use Opcode::*;
    let repeats = matches!(inst.op, VPkFmacF16 | VDot2F16F16 | VDot2Bf16Bf16 | VDot2F32Bf16)
        && chip.has_feature(Features::REPEATED_INLINE_CONSTANTS);
    if repeats && index < 2 { repeated(inst, index) } else { inst.srcs[index] }
}

/// Source `index`, or if it is an inline constant, the literal that has its low half twice.
pub(super) fn repeated(inst: &Inst, index: usize) -> Operand {
    match inst.srcs[index] {
        Operand::Inline(inline) => Operand::Literal(u32::from(inline.bits(inst.op.srcs()[index]) as u16) * 0x1_0001),
        other => other,
    }
}

#[inline(always)]
pub(super) fn update<const N: usize>(row: &mut [u32; N], function: impl Fn(u32) -> u32) {
    for value in row {
        *value = function(*value);
    }
}

/// Replaces the float in each of so many lanes. `function` also receives the lane.
#[inline]
pub(super) fn update_floats(
    rows: &mut [Lanes; 2],
    lanes: usize,
    format: FloatFormat,
    function: impl Fn(u64, usize) -> u64,
) {
    let mask = u64::MAX >> (64 - format.bits());
    let [lows, highs] = rows;
    for (lane, (low, high)) in lows[..lanes].iter_mut().zip(highs).enumerate() {
        let bits = function((u64::from(*low) | u64::from(*high) << 32) & mask, lane);
        (*low, *high) = (bits as u32, (bits >> 32) as u32);
    }
}
