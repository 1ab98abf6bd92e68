//! The vector ALU.
//!
//! Nearly every opcode works lane by lane, in the same stages: fetch and modify the sources, run the opcode's
//! [`Operation`] over all lanes, apply the float mode and the output modifiers, and write the active lanes. Decoding
//! finds the instructions that need none of the stages around the lane loop, which then goes from register to register.

mod compare;
pub(crate) mod convert;
pub(crate) mod cross_lane;
mod direct;
mod dot;
mod dual;
mod float;
mod integer;
mod lanewise;
pub(crate) mod matrix;
mod packed;
mod simd;
mod source;
mod stages;
#[cfg(test)]
mod tests;
mod uniform;
pub(crate) mod wmma;

use arrayvec::ArrayVec;
use wavediff_isa::{
    Chip, Dpp, Encoding, Features, Flags, Inst, LaneMask, Modifiers, Omod, Opcode, Select, Target, Type, Unused,
};

use self::direct::Direct;
pub(crate) use self::direct::Plain;
pub(crate) use self::dual::Dual;
use self::lanewise::{LaneLoop, Operation, Ports, Properties, Shape, each};
use self::simd::Path;
use self::source::Source;
pub(crate) use self::source::{Adjustment, Origin};
pub(crate) use self::uniform::Uniform;
use crate::rows::{RESULT, SOURCES, WAVE32};
use crate::stop::Run;
use crate::wave::{Scalar, Wave, row_of};
use crate::{Approximation, LANES};

type Sources = ArrayVec<Source, SOURCES>;

/// A decoded instruction that works lane by lane.
pub(crate) struct Vector {
    op: Opcode,
    lane_loop: LaneLoop,
    direct: Option<Direct>,
    properties: Properties,
    sources: Sources,
    /// For a packed instruction, the sources of the high result.
    high_sources: Option<Box<Sources>>,
    /// The source that is read from other lanes, and how.
    dpp: Option<(usize, Dpp)>,
    omod: Omod,
    clamp: bool,
    /// The first register of the result, and how many it fills.
    result: Option<(usize, usize)>,
    /// The part of that register that is written, if not all.
    part: Option<(Select, Unused)>,
    /// The first scalar register that gets a bit from each lane.
    mask: Option<usize>,
    /// EXEC gets that mask too.
    writes_exec: bool,
    approximate: bool,
    /// A source of zero gives a true infinity, and no overflow.
    has_pole: bool,
    /// The mode has the IEEE and DX10-clamp bits. Without them NaNs are quieted, and clamped to zero.
    has_ieee_mode: bool,
}

/// The opcode that computes each half of a packed opcode's result.
fn unpacked(op: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match op {
        VPkMadI16 => VMadI16,
        VPkMadU16 => VMadU16,
        VPkMulLoU16 => VMulLoU16,
        VPkAddI16 => VAddI16,
        VPkAddU16 => VAddU16,
        VPkSubI16 => VSubI16,
        VPkSubU16 => VSubU16,
        VPkLshlrevB16 => VLshlrevB16,
        VPkLshrrevB16 => VLshrrevB16,
        VPkAshrrevI16 => VAshrrevI16,
        VPkMaxI16 => VMaxI16,
        VPkMaxU16 => VMaxU16,
        VPkMinI16 => VMinI16,
        VPkMinU16 => VMinU16,
        VPkFmaF16 | VPkFmacF16 => VFmaF16,
        VPkAddF16 => VAddF16,
        VPkMulF16 => VMulF16,
        VPkMinF16 => VMinF16,
        VPkMaxF16 => VMaxF16,
        VPkMinimumF16 => VMinimumF16,
        VPkMaximumF16 => VMaximumF16,
        VPkFmaF32 => VFmaF32,
        VPkAddF32 => VAddF32,
        VPkMulF32 => VMulF32,
        VPkMinimum3F16 => VMinimum3F16,
        VPkMaximum3F16 => VMaximum3F16,
        _ => return None,
    })
}

fn operation(op: Opcode, mods: &Modifiers, chip: Chip) -> Option<Operation> {
    if op == Opcode::VPkMovB32 {
        return Some(each(|low: u32, high: u32| u64::from(low) | u64::from(high) << 32));
    }
    let op = unpacked(op).unwrap_or(op);
    compare::operation(op.kind())
        .or_else(|| integer::operation(op, mods))
        .or_else(|| dot::operation(op, chip))
        .or_else(|| float::operation(op, chip))
}

/// Whether the opcode works lane by lane, and the emulator has it.
pub(crate) fn is_lanewise(op: Opcode) -> bool {
    op.format().is_vector_alu() && operation(op, &Modifiers::default(), Chip::default()).is_some()
}

/// Whether the documents leave some of the opcode's results open, so that each [`Approximation`] is another reading.
pub(crate) fn is_unspecified(op: Opcode) -> bool {
    is_float_dot(op) || op.flags().contains(Flags::MIX) || op == Opcode::VMaxLegacyF32
}

fn is_float_dot(op: Opcode) -> bool {
    op.flags().contains(Flags::DOT) && op.defs()[0].is_float()
}

/// The sources that `operation` takes: those that `inst` names, then the one that it implies.
fn sources(inst: &Inst, target: Target, properties: &Properties, high: bool) -> Sources {
    let implied = || match inst.op.flags() {
        flags if flags.contains(Flags::READS_VCC) => Origin::of(target.vcc().into(), Type::Mask),
        flags if flags.contains(Flags::READS_DST) => Origin::of(inst.defs[0], inst.op.defs()[0]),
        _ => Origin::LanesBelow,
    };
    let source = |(index, &shape): (usize, &Shape)| match index < inst.srcs.len() {
        true => Source::of(inst, index, shape, high, target.chip),
        false if shape.bits() == 16 && inst.mods.op_sel & 8 != 0 => Source::plain(implied(), shape).in_high_half(),
        false => Source::plain(implied(), shape),
    };
    properties.sources.iter().flatten().enumerate().map(source).collect()
}

/// The source that DPP moves across lanes. The manuals say that it is the first, but the reversed integer opcodes
/// exchange their sources before it gets there. From gfx11 on the shifts no longer do.
fn dpp_source(op: Opcode, chip: Chip) -> usize {
    use Opcode::*;
    let subtracts = matches!(op, VSubrevU16 | VSubrevU32 | VSubrevCoU32 | VSubbrevCoU32);
    let shifts = matches!(op, VLshlrevB16 | VLshrrevB16 | VAshrrevI16 | VLshlrevB32 | VLshrrevB32 | VAshrrevI32);
    usize::from(subtracts || shifts && !chip.has_feature(Features::DPP_MOVES_SHIFT_COUNT))
}

fn written_part(inst: &Inst, chip: Chip) -> Option<(Select, Unused)> {
    let mods = &inst.mods;
    if inst.encoding == Encoding::Sdwa {
        return (mods.sdwa.dst != Select::Dword).then_some((mods.sdwa.dst, mods.sdwa.unused));
    }
    let high = mods.op_sel & 8 != 0 || matches!(inst.op, Opcode::VMadMixhiF16 | Opcode::VFmaMixhiF16);
    chip.keeps_other_half(inst.op).then_some((if high { Select::Word1 } else { Select::Word0 }, Unused::Preserve))
}

impl Vector {
    /// Decodes a valid instruction, if the emulator has its opcode.
    pub(crate) fn of(inst: &Inst, target: Target) -> Option<Self> {
        Self::on_path(inst, target, Path::widest())
    }

    fn on_path(inst: &Inst, target: Target, path: Path) -> Option<Self> {
        if inst.op == Opcode::VPkFmacF16 {
            let first = source::operand(inst, 0, target.chip);
            let long = Inst::new(Opcode::VPkFmaF16, &inst.defs, &[first, inst.srcs[1], inst.defs[0]]);
            return Self::on_path(&long.with_mods(Modifiers::packed(3)), target, path);
        }
        let Operation { lane_loop, properties } = operation(inst.op, &inst.mods, target.chip)?;
        let defs = || inst.defs.iter().filter_map(|def| def.reg());
        let mut vector = Self {
            op: inst.op,
            lane_loop: lane_loop(path, target.wave_size)?,
            direct: None,
            properties,
            sources: sources(inst, target, &properties, false),
            high_sources: unpacked(inst.op).map(|_| Box::new(sources(inst, target, &properties, true))),
            dpp: inst.encoding.is_dpp().then(|| (dpp_source(inst.op, target.chip), inst.mods.dpp)),
            omod: inst.mods.omod,
            clamp: inst.mods.clamp && !(is_float_dot(inst.op) && target.has_feature(Features::ALIGNED_DOT_SUMS)),
            result: defs().find_map(|reg| Some((row_of(reg)?, reg.count.into()))),
            part: written_part(inst, target.chip),
            mask: defs().find(|&reg| row_of(reg).is_none()).map(|reg| reg.first.into()),
            writes_exec: inst.op.flags().contains(Flags::WRITES_EXEC) && !target.writes_only_exec(inst.op),
            approximate: inst.op.flags().contains(Flags::TRANSCENDENTAL) || is_unspecified(inst.op),
            has_pole: inst.op.flags().contains(Flags::TRANSCENDENTAL)
                || matches!(inst.op, Opcode::VDivFixupF16 | Opcode::VDivFixupLegacyF16),
            has_ieee_mode: !target.has_feature(Features::NO_IEEE_MODE),
        };
        vector.direct = Direct::of(&vector);
        Some(vector)
    }

    /// Ports without their rows.
    fn ports(&self) -> Ports {
        let mask = self.sources.iter().find_map(Source::mask).unwrap_or(Scalar::Constant(0));
        Ports { rows: [0; SOURCES], mask, clamp: self.clamp }
    }

    #[inline]
    pub(crate) fn is_approximate(&self) -> bool {
        self.approximate
    }

    /// Runs the instruction through all its stages.
    pub(crate) fn run(&self, wave: &mut Wave, approximation: Approximation) -> Run {
        match wave.size() {
            LANES => stages::run::<LANES>(self, wave, approximation),
            _ => stages::run::<WAVE32>(self, wave, approximation),
        }
    }

    /// Gives the active lanes what lies at [`RESULT`], and their flags.
    #[inline(always)]
    fn write_results<const N: usize>(&self, wave: &mut Wave, active: LaneMask, flags: LaneMask) {
        if let Some((first, count)) = self.result {
            for index in 0..count {
                wave.rows.copy_lanes::<N>(first + index, RESULT + index, active);
            }
        }
        self.write_mask::<N>(wave, flags & active);
    }

    #[inline(always)]
    fn write_mask<const N: usize>(&self, wave: &mut Wave, mask: LaneMask) {
        if let Some(first) = self.mask {
            wave.write(if N == LANES { Scalar::Pair(first) } else { Scalar::Dword(first) }, mask.0);
            if self.writes_exec {
                wave.set_exec(mask);
            }
        }
    }
}
