//! What generated programs may use on each chip, and with each release of llc.

use wavediff_generator::{Capabilities, Features};
use wavediff_isa::{Chip, Family, Opcode};

/// What a compiler has to refuse on this chip.
pub(super) fn missing_features(chip: Chip) -> Features {
    let needs = [
        (Features::FLAT, chip.has_feature(wavediff_isa::Features::FLAT)),
        (Features::DPP, chip.has_feature(wavediff_isa::Features::DPP)),
        (Features::PERMUTES, chip.has(Opcode::DsBpermuteB32)),
        (Features::DOT_PRODUCTS, chip.has(Opcode::VDot4U32U8)),
        (Features::NATIVE_HALF, chip.has(Opcode::VMed3F16)),
        (Features::MATRICES, chip.has(Opcode::VMfmaI32_4x4x4_16bI8)),
    ];
    let unmet: Features = needs.into_iter().filter(|(_, is_met)| !is_met).map(|(feature, _)| feature).collect();
    unmet | capabilities(chip).missing_features()
}

/// What a compiler that knows this chip well can do on it, in waves of 64.
pub(super) fn capabilities(chip: Chip) -> Capabilities {
    match chip.family {
        Family::Gfx10 if chip.has(Opcode::VFmaLegacyF32) => Capabilities::OF_GFX1030,
        Family::Gfx10 if chip.has(Opcode::VDot2F32F16) => Capabilities::OF_GFX1010 | Capabilities::DOT_PRODUCTS,
        Family::Gfx10 => Capabilities::OF_GFX1010,
        Family::Gfx11 => Capabilities::OF_GFX11,
        Family::Gfx12 => Capabilities::OF_GFX12,
        _ => gcn_capabilities(chip),
    }
}

fn gcn_capabilities(chip: Chip) -> Capabilities {
    use {Capabilities as C, wavediff_isa::Features as F};
    let witnesses = [
        (C::LEGACY_RECIPROCALS, Opcode::VRcpLegacyF32),
        (C::MAD, Opcode::VMadF32),
        (C::GFX8, Opcode::VPermB32),
        (C::GFX9, Opcode::GlobalLoadLdsDword),
        (C::LDS_LOADS, Opcode::GlobalLoadLdsDword),
        (C::FP8, Opcode::VCvtF32Fp8),
        (C::DOT_PRODUCTS, Opcode::VDot2F32F16),
        (C::CDNA1, Opcode::VMfmaF32_4x4x1_16bF32),
        (C::CDNA2, Opcode::VMfmaF64_16x16x4F64),
        (C::CDNA3, Opcode::VCvtF32Fp8),
        (C::CDNA4, Opcode::VPermlane16SwapB32),
        (C::EARLY_MATRICES, Opcode::VMfmaI32_32x32x8i8),
        (C::XF32, Opcode::VMfmaF32_16x16x8Xf32),
        (C::SINGLE_EXTREMA, Opcode::BufferAtomicFmin),
    ];
    let lacking: C = witnesses.into_iter().filter(|&(_, opcode)| !chip.has(opcode)).map(|row| row.0).collect();
    let mut all = C::OF_GCN - lacking;
    all.set(C::DOUBLE_EXTREMA, chip.has(Opcode::BufferAtomicFminX2) || chip.has(Opcode::BufferAtomicMinF64));
    all.set(C::RECORD_COUNTS, chip.has_feature(F::STRIDE_COUNTS_RECORDS) || chip.has_feature(F::GLOBAL_INSTS));
    all
}

/// What a release of llc reads but cannot lower on any chip.
pub(super) fn unselectable(version: u32) -> Capabilities {
    use Capabilities as C;
    let first_releases =
        [(C::WIDE_BALLOTS, 17), (C::DIVERGENT_ALLOCAS, 20), (C::FAT_RESOURCES, 21), (C::DOUBLE_REDUCTIONS, 23)];
    let later: C = first_releases.into_iter().filter(|row| version < row.1).map(|row| row.0).collect();
    later | C::STRIDED_POINTERS | C::GFX_CALLEES
}

pub(super) fn has_wave32(chip: Chip) -> bool {
    chip.has_feature(wavediff_isa::Features::WAVE32)
}
