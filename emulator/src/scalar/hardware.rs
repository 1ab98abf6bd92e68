//! The hardware registers, which code reaches with `s_getreg`, `s_setreg` and messages.

use wavediff_isa::{Chip, Features, Type};

use super::Flow;
use crate::FloatMode;
use crate::address::{LDS_APERTURE, PRIVATE_APERTURE};
use crate::program::Step;
use crate::stop::{Run, unsupported};
use crate::wave::{Scalar, Wave};

const MODE: u16 = 1;
const APERTURE_BASES: u16 = 15;
const FLAT_SCRATCH_LOW: u16 = 20;
const FLAT_SCRATCH_HIGH: u16 = 21;
const CYCLES_LOW: u16 = 29;
const CYCLES_HIGH: u16 = 30;

/// The DX10-clamp and IEEE bits of the mode.
const LEGACY_MODE_BITS: u32 = 3 << 8;
/// The bits of gfx12's mode that turn prefetches on and performance counters off.
const MODE_HINTS: u32 = 1 << 24 | 1 << 27;

const DEALLOC_VGPRS: u16 = 3;
const GET_REALTIME: u16 = 0x83;

/// What a wave holds in them, apart from its float mode.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HardwareRegisters {
    /// The address of its scratch, on a chip that does not keep that in SGPRs. 0 until it is set up.
    pub(crate) flat_scratch: u64,
    mode_hints: u32,
}

/// The register that `s_getreg` or `s_setreg` names, and the offset and mask of its field.
fn register_field(step: &Step) -> (u16, u16, u32) {
    let immediate = step.inst.mods.simm16;
    (immediate & 63, immediate >> 6 & 31, u32::MAX >> (31 - (immediate >> 11)))
}

/// Every clock reads as the count of instructions.
pub(crate) fn read_clock(wave: &mut Wave) -> u64 {
    wave.polls.clock_reads += 1;
    wave.executed
}

fn read(wave: &mut Wave, register: u16, chip: Chip) -> Run<u32> {
    let has = |feature| chip.has_feature(feature);
    let (is_renumbered, keeps_scratch) = (has(Features::RENUMBERED_HWREGS), has(Features::READABLE_SCRATCH_BASE));
    Ok(match register {
        MODE if is_renumbered => wave.mode.bits() & !LEGACY_MODE_BITS | wave.hardware.mode_hints,
        MODE => wave.mode.bits(),
        APERTURE_BASES if has(Features::APERTURE_REGS) && !is_renumbered => {
            (LDS_APERTURE >> 32 | PRIVATE_APERTURE >> 48) as u32
        }
        FLAT_SCRATCH_LOW if keeps_scratch => wave.hardware.flat_scratch as u32,
        FLAT_SCRATCH_HIGH if keeps_scratch => (wave.hardware.flat_scratch >> 32) as u32,
        CYCLES_LOW if is_renumbered => read_clock(wave) as u32,
        CYCLES_HIGH if is_renumbered => (read_clock(wave) >> 32) as u32,
        CYCLES_LOW if has(Features::CYCLE_COUNTER) => read_clock(wave) as u32 & 0xf_ffff,
        _ => return unsupported("this hardware register"),
    })
}

pub(super) fn get_register(wave: &mut Wave, step: &Step, chip: Chip) -> Run<Flow> {
    let (register, offset, mask) = register_field(step);
    let value = read(wave, register, chip)?;
    wave.write(Scalar::of(step.inst.defs[0], Type::B32), (value >> offset & mask).into());
    Ok(Flow::Next)
}

pub(super) fn set_register(wave: &mut Wave, step: &Step, chip: Chip) -> Run<Flow> {
    let (register, offset, mask) = register_field(step);
    let is_scratch = matches!(register, FLAT_SCRATCH_LOW | FLAT_SCRATCH_HIGH);
    if register != MODE && !(is_scratch && chip.has_feature(Features::FLAT_SCRATCH_HWREG)) {
        return unsupported("hardware state beyond the float mode");
    }
    let field = wave.read(Scalar::of(step.inst.srcs[0], Type::B32)) as u32 & mask;
    let bits = read(wave, register, chip)? & !(mask << offset) | field << offset;
    if is_scratch {
        let (address, shift) = (&mut wave.hardware.flat_scratch, 32 * (register - FLAT_SCRATCH_LOW));
        *address = *address & !(u64::from(u32::MAX) << shift) | u64::from(bits) << shift;
        return Ok(Flow::Next);
    }
    let without_effect = if chip.has_feature(Features::RENUMBERED_HWREGS) { LEGACY_MODE_BITS | MODE_HINTS } else { 0 };
    (wave.mode, wave.hardware.mode_hints) = (FloatMode::from_bits(bits).on(chip), bits & MODE_HINTS);
    wave.mode.clamps_overflow &= chip.has_feature(Features::OVERFLOW_MODE);
    if (wave.mode.bits() ^ bits) & !without_effect != 0 {
        return unsupported("hardware state beyond the float mode");
    }
    Ok(Flow::Next)
}

/// `s_round_mode` and `s_denorm_mode`: the four bits of the mode from `first`.
pub(super) fn set_mode_field(wave: &mut Wave, step: &Step, first: u32) -> Run<Flow> {
    let field = u32::from(step.inst.mods.simm16 & 15);
    wave.mode = FloatMode::from_bits(wave.mode.bits() & !(15 << first) | field << first);
    Ok(Flow::Next)
}

pub(super) fn send_message(wave: &mut Wave, step: &Step, chip: Chip) -> Run<Flow> {
    if step.inst.mods.simm16 != DEALLOC_VGPRS || !chip.has_feature(Features::DEALLOC_MESSAGE) {
        return unsupported("this message");
    }
    wave.outstanding.check_release(chip)?;
    (wave.declared.vgprs, wave.filled.vgprs) = (0, 0);
    Ok(Flow::Next)
}

pub(super) fn ask_by_message(wave: &mut Wave, step: &Step, chip: Chip) -> Run<Flow> {
    if step.inst.mods.simm16 != GET_REALTIME {
        return unsupported("this message");
    }
    let (result, time) = (step.inst.defs[0], read_clock(wave));
    wave.count_scalar_load(result.reg(), chip);
    wave.write(Scalar::of(result, step.inst.op.defs()[0]), time);
    Ok(Flow::Next)
}
