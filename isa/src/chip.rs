//! The chip table. Only it and the table of processors know chips by name.

use std::fmt;
use std::ops::Deref;

use crate::{Features, WaveSize};

/// The chips, in the order of the table. That order says nothing about what they have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Model {
    Gfx600,
    Gfx700,
    Gfx803,
    Gfx900,
    Gfx906,
    Gfx908,
    Gfx90a,
    Gfx942,
    Gfx950,
    Gfx1010,
    Gfx1011,
    Gfx1030,
    Gfx1100,
    Gfx1151,
    Gfx1201,
}

/// A generation of instruction encodings. Families have no order: ask a chip for its [`Features`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Southern Islands.
    Gfx6,
    /// Sea Islands.
    Gfx7,
    /// Volcanic Islands.
    Gfx8,
    /// Vega and CDNA.
    Gfx9,
    /// RDNA 1 and 2.
    Gfx10,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4.
    Gfx12,
}

/// One row of the chip table, reached by dereferencing a [`Chip`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ChipInfo {
    /// The name that `-mcpu` takes.
    pub name: &'static str,
    /// Other names of chips that run the same instructions.
    pub aliases: &'static [&'static str],
    /// The `EF_AMDGPU_MACH` value in an ELF header's flags.
    pub elf_machine: u32,
    /// The generation of encodings.
    pub family: Family,
    /// The wave size of code that asks for none.
    pub default_wave_size: WaveSize,
    /// SGPRs that instructions can name, from `s0`.
    pub sgprs: u16,
    /// VGPRs that instructions can name.
    pub vgprs: u16,
    /// AGPRs that instructions can name.
    pub agprs: u16,
    /// The unit of a descriptor's SGPR count.
    pub sgpr_granule: u16,
    /// The unit of a descriptor's VGPR count in waves of 64 lanes. See
    /// [`Target::vgpr_granule`](crate::Target::vgpr_granule).
    pub vgpr_granule: u16,
    /// Most LDS bytes for one work-group.
    pub lds_bytes: u32,
    /// The largest value of the `vmcnt` counter.
    pub max_vmcnt: u8,
    /// The largest value of the `lgkmcnt` or `dscnt` counter.
    pub max_lgkmcnt: u8,
    /// The wait states between two writes of one hardware register with `s_setreg`.
    pub setreg_wait_states: u8,
    /// What the chip has.
    pub features: Features,
}

const fn features(base: Features, added: &[Features], removed: Features) -> Features {
    match added {
        [] => base.difference(removed),
        [first, rest @ ..] => features(base.union(*first), rest, removed),
    }
}

const fn union(all: &[Features]) -> Features {
    features(Features::empty(), all, Features::empty())
}

const GFX600: ChipInfo = ChipInfo {
    name: "gfx600",
    aliases: &["tahiti", "gfx601", "pitcairn", "verde", "gfx602", "hainan", "oland"],
    elf_machine: 0x20,
    family: Family::Gfx6,
    default_wave_size: WaveSize::Wave64,
    sgprs: 104,
    vgprs: 256,
    agprs: 0,
    sgpr_granule: 8,
    vgpr_granule: 4,
    lds_bytes: 32 << 10,
    max_vmcnt: 15,
    max_lgkmcnt: 15,
    setreg_wait_states: 1,
    features: features(
        Features::ADDR64,
        &[
            Features::LDS_NEEDS_M0,
            Features::SCALAR_LOAD_VCCZ_BUG,
            Features::GRAPHICS,
            Features::IMAGES,
            Features::STRIDE_COUNTS_RECORDS,
            Features::STORE_DATA_EXPCNT,
            Features::SCALAR_LOAD_HAZARDS,
            Features::SWIZZLE_ELEMENT_SIZE,
        ],
        Features::empty(),
    ),
};

const GFX700: ChipInfo = ChipInfo {
    name: "gfx700",
    aliases: &["kaveri", "gfx701", "hawaii", "gfx702", "gfx703", "kabini", "mullins", "gfx704", "bonaire", "gfx705"],
    elf_machine: 0x22,
    family: Family::Gfx7,
    lds_bytes: 64 << 10,
    features: features(
        GFX600.features,
        &[
            Features::FLAT,
            Features::UNALIGNED_GLOBAL,
            Features::LDS_NEGATIVE_BASE,
            Features::DIV_SCALE_CONDITION,
            Features::FLAT_SCRATCH_OFFSET,
        ],
        Features::STORE_DATA_EXPCNT.union(Features::SCALAR_LOAD_HAZARDS),
    ),
    ..GFX600
};

const GFX803: ChipInfo = ChipInfo {
    name: "gfx803",
    aliases: &[
        "fiji",
        "polaris10",
        "polaris11",
        "gfx801",
        "carrizo",
        "gfx802",
        "iceland",
        "tonga",
        "gfx805",
        "tongapro",
        "gfx810",
        "stoney",
    ],
    elf_machine: 0x2a,
    family: Family::Gfx8,
    sgprs: 102,
    setreg_wait_states: 2,
    features: features(
        GFX700.features,
        &[
            Features::INSTS_16_BIT,
            Features::SDWA,
            Features::DPP,
            Features::INV_2PI,
            Features::INT_CLAMP,
            Features::VMEM_SGPR_HAZARD,
            Features::MESSAGE_M0_HAZARD,
            Features::LONG_LANE_STRIDE,
        ],
        Features::ADDR64.union(Features::SCALAR_LOAD_VCCZ_BUG).union(Features::STRIDE_COUNTS_RECORDS),
    ),
    ..GFX700
};

const GFX900: ChipInfo = ChipInfo {
    name: "gfx900",
    aliases: &["gfx902", "gfx909", "gfx90c", "gfx9-generic"],
    elf_machine: 0x2c,
    family: Family::Gfx9,
    max_vmcnt: 63,
    features: features(
        GFX803.features,
        &[
            Features::SDWA_SCALAR,
            Features::PACKED_MATH,
            Features::GLOBAL_INSTS,
            Features::UNALIGNED_LDS,
            Features::APERTURE_REGS,
            Features::XNACK,
            Features::MIN_MAX_DENORM_MODE,
            Features::SCRATCH_NEGATIVE_BASE,
            Features::SCALAR_OFFSET_SUM,
            Features::MAC_KEEPS_HIGH_HALF,
            Features::MOVREL_M0_HAZARD,
            Features::LOAD_TO_LDS_M0_HAZARD,
            Features::OVERFLOW_MODE,
        ],
        Features::LDS_NEEDS_M0.union(Features::FLAT_SCRATCH_OFFSET).union(Features::SWIZZLE_ELEMENT_SIZE),
    ),
    ..GFX803
};

const GFX906: ChipInfo = ChipInfo {
    name: "gfx906",
    aliases: &[],
    elf_machine: 0x2f,
    features: GFX900.features.union(Features::SRAM_ECC),
    ..GFX900
};

const GFX908: ChipInfo = ChipInfo {
    name: "gfx908",
    elf_machine: 0x30,
    agprs: 256,
    features: GFX906.features.union(Features::AGPRS),
    ..GFX906
};

const GFX90A: ChipInfo = ChipInfo {
    name: "gfx90a",
    elf_machine: 0x3f,
    vgpr_granule: 8,
    features: features(
        GFX908.features,
        &[
            Features::DPP_ROW_BROADCAST,
            Features::PACKED_WORKITEM_IDS,
            Features::ALIGNED_VGPRS,
            Features::UNIFIED_AGPRS,
            Features::KERNARG_PRELOAD,
            Features::BACK_OFF_BARRIER,
            Features::LAST_VGPR_SHIFT_BUG,
            Features::DOT_FLUSHES_HALVES,
        ],
        Features::GRAPHICS,
    ),
    ..GFX908
};

const GFX942: ChipInfo = ChipInfo {
    name: "gfx942",
    aliases: &["gfx940", "gfx941", "gfx9-4-generic"],
    elf_machine: 0x4c,
    features: features(
        GFX90A.features,
        &[
            Features::ARCHITECTED_SCRATCH,
            Features::SCRATCH_WITHOUT_ADDRESS,
            Features::SCOPE_BITS,
            Features::FORWARDING_HAZARDS,
            Features::MATRIX_NEGATION,
            Features::ALIGNED_MATRIX_SUMS,
        ],
        Features::LAST_VGPR_SHIFT_BUG.union(Features::DOT_FLUSHES_HALVES).union(Features::IMAGES),
    ),
    ..GFX90A
};

const GFX950: ChipInfo = ChipInfo {
    name: "gfx950",
    aliases: &[],
    elf_machine: 0x4f,
    lds_bytes: 160 << 10,
    features: features(GFX942.features, &[Features::CDNA4_MATRIX, Features::OCP_FP8], Features::ALIGNED_MATRIX_SUMS),
    ..GFX942
};

const GFX1030: ChipInfo = ChipInfo {
    name: "gfx1030",
    aliases: &["gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036", "gfx10-3-generic"],
    elf_machine: 0x36,
    family: Family::Gfx10,
    default_wave_size: WaveSize::Wave32,
    sgprs: 106,
    max_lgkmcnt: 63,
    setreg_wait_states: 0,
    features: features(
        GFX900.features,
        &[
            Features::WAVE32,
            Features::WGP_MODE,
            Features::DISTINCT_TARGETS,
            Features::COMPARE_SWAP_FOLLOWS_MODE,
            Features::READABLE_SCRATCH_BASE,
            Features::WAVE_NUMBER_IN_GROUP_INFO,
            Features::VOP3_LITERAL,
            Features::TWO_SCALAR_SOURCES,
            Features::NULL_OPERAND,
            Features::CMPX_WRITES_ONLY_EXEC,
            Features::DPP8,
            Features::KEEPS_OTHER_HALF,
            Features::HALF_WRITES_UPDATE_VCCZ,
            Features::PERMUTE_WITHIN_HALVES,
            Features::STORE_COUNTER,
            Features::FLAT_COUNTS_IN_ORDER,
            Features::INTERLOCKS,
            Features::DLC,
            Features::DLC_BYPASSES_L1,
            Features::OOB_SELECT,
            Features::CYCLE_COUNTER,
            Features::FLAT_SCRATCH_HWREG,
            Features::SCRATCH_WITHOUT_ADDRESS,
            Features::ALL_SGPRS_ALLOCATED,
            Features::BACK_OFF_BARRIER,
            Features::ATOMIC_DENORM_MODE_HAZARD,
        ],
        union(&[
            Features::XNACK,
            Features::MAC_KEEPS_HIGH_HALF,
            Features::LONG_LANE_STRIDE,
            Features::VMEM_SGPR_HAZARD,
            Features::MESSAGE_M0_HAZARD,
            Features::MOVREL_M0_HAZARD,
            Features::LOAD_TO_LDS_M0_HAZARD,
        ]),
    ),
    ..GFX900
};

const GFX1010: ChipInfo = ChipInfo {
    name: "gfx1010",
    aliases: &["gfx1013", "gfx10-1-generic"],
    elf_machine: 0x33,
    features: features(
        GFX1030.features,
        &[
            Features::CMPX_PERMLANE_HAZARD,
            Features::VMEM_SCALAR_WRITE_HAZARD,
            Features::SMEM_VECTOR_WRITE_HAZARD,
            Features::EXEC_WAR_HAZARD,
            Features::DISCARDS_V_NOP,
            Features::LDS_BRANCH_VMEM_HAZARD,
            Features::BRANCH_OFFSET_3F_BUG,
            Features::INST_PREFETCH_BUG,
            Features::LDS_MISALIGNED_BUG,
            Features::FLAT_OFFSET_BUG,
            Features::UNALIGNED_SCRATCH_OFFSET_BUG,
            Features::XNACK,
        ],
        Features::SCRATCH_WITHOUT_ADDRESS.union(Features::CYCLE_COUNTER),
    ),
    ..GFX1030
};

/// gfx1010 with dot products.
const GFX1011: ChipInfo = ChipInfo { name: "gfx1011", aliases: &["gfx1012"], elf_machine: 0x34, ..GFX1010 };

const GFX1100: ChipInfo = ChipInfo {
    name: "gfx1100",
    aliases: &["gfx1101", "gfx1102", "gfx1103", "gfx11-generic"],
    elf_machine: 0x41,
    family: Family::Gfx11,
    features: features(
        GFX1030.features,
        &[
            Features::ARCHITECTED_SCRATCH,
            Features::PACKED_WORKITEM_IDS,
            Features::TWO_SWIZZLE_BITS,
            Features::DEALLOC_MESSAGE,
            Features::VOP3_DPP,
            Features::DPP_MOVES_SHIFT_COUNT,
            Features::TRUE16,
            Features::REPEATED_INLINE_CONSTANTS,
            Features::ALIGNED_DOT_SUMS,
            Features::ONES_COMPLEMENT_DOT_SUMS,
            Features::WMMA_REPEATS_INPUTS,
            Features::D16_WRITES_WHOLE_VGPR,
            Features::ATOMIC_ADD_KEEPS_DENORMALS,
            Features::SCRATCH_SWIZZLE_BUG,
            Features::CMPX_PERMLANE_HAZARD,
            Features::TRANS_USE_HAZARD,
            Features::PARTIAL_FORWARDING_HAZARD,
            Features::MASK_WRITE_HAZARD,
            Features::MAD_OVERLAP_BUG,
            Features::WMMA_HAZARD,
            Features::DUAL_PARITY_HAZARD,
        ],
        union(&[
            Features::SDWA,
            Features::SDWA_SCALAR,
            Features::DLC_BYPASSES_L1,
            Features::FLAT_SCRATCH_HWREG,
            Features::ATOMIC_DENORM_MODE_HAZARD,
        ]),
    ),
    ..GFX1030
};

const GFX1151: ChipInfo = ChipInfo {
    name: "gfx1151",
    aliases: &["gfx1150", "gfx1152", "gfx1153"],
    elf_machine: 0x4a,
    features: features(
        GFX1100.features,
        &[Features::DPP_SCALAR_SRC1],
        union(&[Features::TRANS_USE_HAZARD, Features::MAD_OVERLAP_BUG]),
    ),
    ..GFX1100
};

const GFX1201: ChipInfo = ChipInfo {
    name: "gfx1201",
    aliases: &["gfx1200", "gfx12-generic"],
    elf_machine: 0x4e,
    family: Family::Gfx12,
    features: features(
        GFX1151.features,
        &[
            Features::DUAL_SHARES_READS,
            Features::NO_IEEE_MODE,
            Features::GETPC_ZERO_EXTENDS,
            Features::SPLIT_COUNTERS,
            Features::SCOPE_FIELD,
            Features::UNORDERED_LOAD_WRITES,
            Features::REGISTER_SOFFSET,
            Features::STRIDE_SCALE,
            Features::RENUMBERED_HWREGS,
            Features::LDS_ATOMICS_FOLLOW_MODE,
            Features::SIGNED_SCRATCH_ADDRESS,
            Features::GROUP_IDS_IN_TTMPS,
            Features::OCP_FP8,
            Features::SGPR_READ_HAZARD,
            Features::WAITS_BEFORE_SYSTEM_STORES,
        ],
        union(&[
            Features::ONES_COMPLEMENT_DOT_SUMS,
            Features::WMMA_REPEATS_INPUTS,
            Features::PERMUTE_WITHIN_HALVES,
            Features::DLC,
            Features::SCRATCH_SWIZZLE_BUG,
            Features::PARTIAL_FORWARDING_HAZARD,
            Features::MASK_WRITE_HAZARD,
            Features::DUAL_PARITY_HAZARD,
        ]),
    ),
    ..GFX1151
};

static CHIPS: [ChipInfo; Chip::ALL.len()] = [
    GFX600, GFX700, GFX803, GFX900, GFX906, GFX908, GFX90A, GFX942, GFX950, GFX1010, GFX1011, GFX1030, GFX1100,
    GFX1151, GFX1201,
];

/// A GPU model. Dereferences to its [`ChipInfo`]; the default is gfx900.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Chip(pub(crate) Model);

/// Why a name gives no [`Chip`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ChipError {
    /// A real chip that the table lacks, such as gfx1250.
    #[error("chip {0} is not supported: only GCN, CDNA and RDNA chips from {oldest} to {newest} are", oldest = Chip::ALL[0], newest = Chip::ALL[Chip::ALL.len() - 1])]
    Unsupported(String),
    /// Not the name of a chip.
    #[error("unknown chip `{0}`")]
    Unknown(String),
    /// What follows the processor's name in a target ID is malformed, or asks for a mode that the processor lacks.
    #[error("bad target ID `{target}`: {cause}")]
    Setting {
        /// The whole target ID.
        target: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The chip has no waves of that size.
    #[error("{} has no waves of {} lanes", .0, .1.lanes())]
    WaveSize(&'static str, WaveSize),
}

impl Chip {
    /// Every chip, family by family.
    pub const ALL: &[Chip] = {
        use Model::*;
        &[
            Chip(Gfx600),
            Chip(Gfx700),
            Chip(Gfx803),
            Chip(Gfx900),
            Chip(Gfx906),
            Chip(Gfx908),
            Chip(Gfx90a),
            Chip(Gfx942),
            Chip(Gfx950),
            Chip(Gfx1010),
            Chip(Gfx1011),
            Chip(Gfx1030),
            Chip(Gfx1100),
            Chip(Gfx1151),
            Chip(Gfx1201),
        ]
    };

    /// Whether the chip has all of `features`.
    #[inline]
    pub fn has_feature(self, features: Features) -> bool {
        self.features.contains(features)
    }

    #[inline]
    pub(crate) const fn info(self) -> &'static ChipInfo {
        &CHIPS[self.index()]
    }

    /// Its place in [`Chip::ALL`], and in tables with an entry for each chip.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its bit in a set of chips.
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }
}

impl Model {
    /// The set of this one chip.
    pub(crate) const fn chips(self) -> u64 {
        Chip(self).bit()
    }
}

impl Family {
    /// The set of its chips.
    pub(crate) const fn chips(self) -> u64 {
        let (mut set, mut chips) = (0, Chip::ALL);
        while let [chip, later @ ..] = chips {
            set |= if chip.info().family as u8 == self as u8 { chip.bit() } else { 0 };
            chips = later;
        }
        set
    }
}

/// The names by which a list of opcodes says who has them.
pub(crate) mod names {
    pub(crate) use super::Family::*;
    pub(crate) use super::Model::*;
}

impl Default for Chip {
    fn default() -> Chip {
        Chip(Model::Gfx900)
    }
}

impl Deref for Chip {
    type Target = ChipInfo;

    #[inline]
    fn deref(&self) -> &ChipInfo {
        self.info()
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
