//! The sources of a vector instruction: where each comes from, and the selections and modifiers on the way.

use half::f16;
use wavediff_isa::{Encoding, Flags, Format as InstFormat, Inst, Operand, Select, Type};

use super::lanewise::Shape;
use crate::Lanes;
use crate::float::{Float, Format};
use crate::wave::{Scalar, Wave, row_of};

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// A vector register, and the next one for 64 bits.
    Row(usize),
    /// The same value in every lane.
    Uniform(Scalar),
    /// Each lane's bit of a mask.
    Mask(Scalar),
    /// For each lane, the mask of the lanes below it.
    LanesBelow,
}

impl Place {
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

/// What is taken from a source's dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Whole,
    Field {
        select: Select,
        signed: bool,
    },
    /// The half-precision number at this bit, converted to single precision.
    Half(u32),
    /// The halves at these two bits, side by side.
    Halves([u32; 2]),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    place: Place,
    pub(super) shape: Shape,
    part: Part,
    /// The sign bits that `abs` clears, then those that `neg` flips, in the value's highest dword.
    clear: u32,
    flip: u32,
}

impl Source {
    pub(super) fn plain(place: Place, shape: Shape) -> Self {
        Self { place, shape, part: Part::Whole, clear: 0, flip: 0 }
    }

    /// Source `index` of `inst`. A packed instruction has one for its low result and one for its `high` result.
    pub(super) fn of(inst: &Inst, index: usize, shape: Shape, high: bool) -> Self {
        let (mods, ty) = (&inst.mods, inst.op.srcs()[index]);
        let bit = |set: u8| u32::from(set >> index & 1);
        let sign = if shape.bits() == 16 { 15 } else { 31 };
        let (half, negate) =
            if high { (bit(mods.op_sel_hi), bit(mods.neg_hi)) } else { (bit(mods.op_sel), bit(mods.neg)) };
        let mut source = Self::plain(Place::of(inst.srcs[index], ty), shape);
        (source.clear, source.flip) = (bit(mods.abs) << sign, negate << sign);
        let is_pair_of_halves = matches!(ty, Type::V2B16 | Type::V2F16 | Type::V2Bf16);
        if inst.encoding == Encoding::Sdwa && index < 2 {
            source.part = Part::Field { select: mods.sdwa.src[index], signed: bit(mods.sext) != 0 };
        } else if inst.op.flags().contains(Flags::MIX) {
            match bit(mods.op_sel_hi) {
                0 => source.place = Place::of(inst.srcs[index], Type::F32),
                _ => source.part = Part::Half(16 * half),
            }
        } else if is_pair_of_halves && shape.bits() == 32 && inst.op.format() == InstFormat::Vop3p {
            source.part = Part::Halves([16 * half, 16 * bit(mods.op_sel_hi)]);
            source.flip = negate << 15 | bit(mods.neg_hi) << 31;
        } else if half != 0 && shape.bits() == 16 {
            source.part = Part::Field { select: Select::Word1, signed: false };
        } else if half != 0 && matches!(ty, Type::V2B32 | Type::V2F32) {
            source.place = source.place.high_dword();
        }
        source
    }

    /// The register that holds the source just as the operation reads it, if one does.
    #[inline]
    pub(super) fn unmodified_row(&self) -> Option<usize> {
        match self.place {
            Place::Row(row) if self.part == Part::Whole && self.clear | self.flip == 0 => Some(row),
            _ => None,
        }
    }

    /// Copies the value into `rows`, before any modifier.
    pub(super) fn fetch(&self, wave: &Wave, rows: &mut [Lanes; 2]) {
        let dwords = self.shape.bits().div_ceil(32) as usize;
        for (index, row) in rows.iter_mut().enumerate().take(dwords) {
            match self.place {
                Place::Row(first) => *row = wave.rows[first + index],
                Place::Uniform(scalar) => row.fill((wave.read(scalar) >> (32 * index)) as u32),
                Place::Mask(scalar) => *row = crate::wave::spread(wave.read(scalar)),
                Place::LanesBelow => *row = std::array::from_fn(|lane| (((1_u64 << lane) - 1) >> (32 * index)) as u32),
            }
        }
    }

    /// Applies the selection, `abs` and `neg` to a fetched value.
    pub(super) fn modify(&self, rows: &mut [Lanes; 2]) {
        let low = &mut rows[0];
        match self.part {
            Part::Whole | Part::Field { select: Select::Dword, .. } => {}
            Part::Field { select, signed } => {
                let (shift, width) = select.field();
                let (left, right) = (32 - shift - width, 32 - width);
                update(
                    low,
                    |value| if signed { ((value << left) as i32 >> right) as u32 } else { value << left >> right },
                );
            }
            Part::Half(shift) => update(low, |value| f16::of((value >> shift).into()).to_f32().to_bits()),
            Part::Halves([first, second]) => update(low, |value| value >> first & 0xffff | value >> second << 16),
        }
        if self.clear | self.flip != 0 {
            update(&mut rows[usize::from(self.shape.bits() == 64)], |value| value & !self.clear ^ self.flip);
        }
    }
}

#[inline]
pub(super) fn update(row: &mut Lanes, function: impl Fn(u32) -> u32) {
    row.iter_mut().for_each(|value| *value = function(*value));
}

/// Replaces the float in each lane. `function` also receives the lane.
#[inline]
pub(super) fn update_floats(rows: &mut [Lanes; 2], format: Format, function: impl Fn(u64, usize) -> u64) {
    let mask = u64::MAX >> (64 - format.bits());
    let [lows, highs] = rows;
    for (lane, (low, high)) in lows.iter_mut().zip(highs).enumerate() {
        let bits = function((u64::from(*low) | u64::from(*high) << 32) & mask, lane);
        (*low, *high) = (bits as u32, (bits >> 32) as u32);
    }
}
