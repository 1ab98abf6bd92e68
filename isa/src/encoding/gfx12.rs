//! RDNA 4, whose vector memory instructions take 12 bytes and have a scope in place of cache bits.

use super::fields::{ABSENT, BufferFields, CacheFields, FlatFields, ScalarMemoryFields, field};
use super::opcodes::{Opcodes, assigned, numbers};
use super::{FamilyEncoding, Space, gfx11};

const CACHE: CacheFields = CacheFields { scope: field(50, 2), th: field(52, 3), ..CacheFields::NONE };
const MAX_OFFSET: i32 = 0x7f_ffff;

pub(super) const ENCODING: FamilyEncoding = FamilyEncoding {
    opcodes: &[gfx11::OPCODES, Opcodes { numbers: NUMBERS, is_assigned }],
    spaces: Space::table(&[
        (0x31, Space::Buffer),
        (0x32, Space::Vopd),
        (0x33, Space::Vop3pOrParameter),
        (0x34, Space::Image),
        (0x35, Space::Vop3),
        (0x36, Space::Ds),
        (0x39, Space::Image),
        (0x3b, Space::Flat),
        (0x3d, Space::Smem),
        (0x3e, Space::Export),
    ]),
    smem: ScalarMemoryFields {
        opcode: field(13, 6),
        cache: CacheFields { scope: field(21, 2), th: field(23, 2), ..CacheFields::NONE },
        offset: field(32, 24),
    },
    scalar_offsets: !MAX_OFFSET..=MAX_OFFSET,
    scalar_buffer_offsets: 0..=MAX_OFFSET,
    ds_gds: ABSENT,
    vector_memory_len: 12,
    buffer: BufferFields {
        soffset: field(0, 7),
        opcode: field(14, 7),
        is_typed: field(21, 1),
        is_agpr: field(22, 1),
        data: field(32, 8),
        resource: field(43, 5),
        cache: CACHE,
        format: field(55, 7),
        offen: field(62, 1),
        idxen: field(63, 1),
        address: field(64, 8),
        offset: field(72, 24),
        addr64: ABSENT,
        lds: ABSENT,
    },
    buffer_offsets: 0..=MAX_OFFSET,
    flat: FlatFields {
        base: field(0, 7),
        opcode: field(14, 8),
        segment: field(24, 2),
        dst: field(32, 8),
        has_address: field(49, 1),
        cache: CACHE,
        data: field(55, 8),
        address: field(64, 8),
        offset: field(72, 24),
        lds: ABSENT,
        is_agpr: ABSENT,
    },
    flat_offsets: !MAX_OFFSET..=MAX_OFFSET,
    global_offsets: !MAX_OFFSET..=MAX_OFFSET,
    image_extra_dwords: ABSENT,
    ..gfx11::ENCODING
};

numbers! {
    Gfx12 {
        // Sop2
        SAddU32 0x00 "s_add_co_u32", SSubU32 0x01 "s_sub_co_u32", SAddI32 0x02 "s_add_co_i32",
        SSubI32 0x03 "s_sub_co_i32", SAddcU32 0x04 "s_add_co_ci_u32", SSubbU32 0x05 "s_sub_co_ci_u32",
        SMinF32 0x42 "s_min_num_f32", SMaxF32 0x43 "s_max_num_f32", SMinF16 0x4b "s_min_num_f16",
        SMaxF16 0x4c "s_max_num_f16", SMinimumF32 0x4f, SMaximumF32 0x50, SMinimumF16 0x51, SMaximumF16 0x52,
        SAddU64 0x53 "s_add_nc_u64", SSubU64 0x54 "s_sub_nc_u64", SMulU64 0x55,
        // Sopk
        SAddkI32 0x0f "s_addk_co_i32",
        // Sop1
        SBarrierSignal 0x4e, SBarrierSignalIsfirst 0x4f, SGetBarrierState 0x50, SBarrierInit 0x51, SBarrierJoin 0x52,
        SAllocVgpr 0x53, SSleepVar 0x58,
        // Sopp
        SWaitcntDepctr 0x08 "s_wait_alu", SBarrierWait 0x14, SBarrierLeave 0x15, SWaitLoadcnt 0x40, SWaitStorecnt 0x41,
        SWaitSamplecnt 0x42, SWaitBvhcnt 0x43, SWaitExpcnt 0x44, SWaitDscnt 0x46, SWaitKmcnt 0x47,
        SWaitLoadcntDscnt 0x48, SWaitStorecntDscnt 0x49,
        // Smem
        SLoadDwordx3 0x05 "s_load_b96", SLoadSbyte 0x08 "s_load_i8", SLoadUbyte 0x09 "s_load_u8",
        SLoadSshort 0x0a "s_load_i16", SLoadUshort 0x0b "s_load_u16", SBufferLoadDword 0x10 "s_buffer_load_b32",
        SBufferLoadDwordx2 0x11 "s_buffer_load_b64", SBufferLoadDwordx4 0x12 "s_buffer_load_b128",
        SBufferLoadDwordx8 0x13 "s_buffer_load_b256", SBufferLoadDwordx16 0x14 "s_buffer_load_b512",
        SBufferLoadDwordx3 0x15 "s_buffer_load_b96", SBufferLoadSbyte 0x18 "s_buffer_load_i8",
        SBufferLoadUbyte 0x19 "s_buffer_load_u8", SBufferLoadSshort 0x1a "s_buffer_load_i16",
        SBufferLoadUshort 0x1b "s_buffer_load_u16", SPrefetchInst 0x24, SPrefetchInstPcRel 0x25, SPrefetchData 0x26,
        SBufferPrefetchData 0x27, SPrefetchDataPcRel 0x28,
        // Vop2
        VMinF32 0x115 "v_min_num_f32", VMaxF32 0x116 "v_max_num_f32", VMinF16 0x130 "v_min_num_f16",
        VMaxF16 0x131 "v_max_num_f16",
        // Vop1
        VCvtF32Fp8 0x1ec, VCvtF32Bf8 0x1ed, VCvtPkF32Fp8 0x1ee, VCvtPkF32Bf8 0x1ef,
        // Vop3
        VAddF64 0x102, VMulF64 0x106, VMinF64 0x10d "v_min_num_f64", VMaxF64 0x10e "v_max_num_f64", VLshlrevB64 0x11f,
        VMin3F32 0x229 "v_min3_num_f32", VMax3F32 0x22a "v_max3_num_f32", VMin3F16 0x22b "v_min3_num_f16",
        VMax3F16 0x22c "v_max3_num_f16", VMinimum3F32 0x22d, VMaximum3F32 0x22e, VMinimum3F16 0x22f, VMaximum3F16 0x230,
        VMed3F32 0x231 "v_med3_num_f32", VMed3F16 0x232 "v_med3_num_f16", VMinmaxF32 0x268 "v_minmax_num_f32",
        VMaxminF32 0x269 "v_maxmin_num_f32", VMinmaxF16 0x26a "v_minmax_num_f16", VMaxminF16 0x26b "v_maxmin_num_f16",
        VMinimummaximumF32 0x26c, VMaximumminimumF32 0x26d, VMinimummaximumF16 0x26e, VMaximumminimumF16 0x26f,
        VSExpF32 0x280, VSExpF16 0x281, VSLogF32 0x282, VSLogF16 0x283, VSRcpF32 0x284, VSRcpF16 0x285, VSRsqF32 0x286,
        VSRsqF16 0x287, VSSqrtF32 0x288, VSSqrtF16 0x289, VMadU64U32 0x2fe "v_mad_co_u64_u32",
        VMadI64I32 0x2ff "v_mad_co_i64_i32", VPermlane16VarB32 0x30f, VPermlanex16VarB32 0x310, VMinimumF64 0x341,
        VMaximumF64 0x342, VMinimumF32 0x365, VMaximumF32 0x366, VMinimumF16 0x367, VMaximumF16 0x368,
        VCvtPkFp8F32 0x369, VCvtPkBf8F32 0x36a, VCvtSrFp8F32 0x36b, VCvtSrBf8F32 0x36c,
        // Vop3p
        VPkMinF16 0x41b "v_pk_min_num_f16", VPkMaxF16 0x41c "v_pk_max_num_f16", VPkMinimumF16 0x41d,
        VPkMaximumF16 0x41e, VDot4F32Fp8Bf8 0x424, VDot4F32Bf8Fp8 0x425, VDot4F32Fp8Fp8 0x426, VDot4F32Bf8Bf8 0x427,
        VWmmaF32_16x16x16Fp8Fp8 0x446, VWmmaF32_16x16x16Fp8Bf8 0x447, VWmmaF32_16x16x16Bf8Fp8 0x448,
        VWmmaF32_16x16x16Bf8Bf8 0x449, VWmmaI32_16x16x32Iu4 0x44a, VSwmmacF32_16x16x32F16 0x450,
        VSwmmacF32_16x16x32Bf16 0x451, VSwmmacF16_16x16x32F16 0x452, VSwmmacBf16_16x16x32Bf16 0x453,
        VSwmmacI32_16x16x32Iu8 0x454, VSwmmacI32_16x16x32Iu4 0x455, VSwmmacI32_16x16x64Iu4 0x456,
        VSwmmacF32_16x16x32Fp8Fp8 0x457, VSwmmacF32_16x16x32Fp8Bf8 0x458, VSwmmacF32_16x16x32Bf8Fp8 0x459,
        VSwmmacF32_16x16x32Bf8Bf8 0x45a,
        // Ds
        DsMinF32 0x12 "ds_min_num_f32", DsMaxF32 0x13 "ds_max_num_f32", DsMinRtnF32 0x32 "ds_min_num_rtn_f32",
        DsMaxRtnF32 0x33 "ds_max_num_rtn_f32", DsMinF64 0x52 "ds_min_num_f64", DsMaxF64 0x53 "ds_max_num_f64",
        DsMinRtnF64 0x72 "ds_min_num_rtn_f64", DsMaxRtnF64 0x73 "ds_max_num_rtn_f64", DsCondSubU32 0x98,
        DsSubClampU32 0x99, DsPkAddF16 0x9a, DsPkAddBf16 0x9b, DsCondSubRtnU32 0xa8, DsSubClampRtnU32 0xa9,
        DsPkAddRtnF16 0xaa, DsPkAddRtnBf16 0xab, DsBpermuteFiB32 0xcd,
        // Mubuf
        BufferAtomicCsub 0x37 "buffer_atomic_sub_clamp_u32", BufferAtomicCondSub 0x50 "buffer_atomic_cond_sub_u32",
        BufferAtomicFmin 0x51 "buffer_atomic_min_num_f32", BufferAtomicFmax 0x52 "buffer_atomic_max_num_f32",
        BufferAtomicPkAddF16 0x59, BufferAtomicPkAddBf16 0x5a,
        // Flat
        FlatAtomicCsub 0x37 "flat_atomic_sub_clamp_u32", FlatAtomicCondSub 0x50 "flat_atomic_cond_sub_u32",
        FlatAtomicFmin 0x51 "flat_atomic_min_num_f32", FlatAtomicFmax 0x52 "flat_atomic_max_num_f32",
        FlatAtomicPkAddF16 0x59, FlatAtomicPkAddBf16 0x5a,
        // Global
        GlobalInv 0x2b, GlobalWb 0x2c, GlobalAtomicCsub 0x37 "global_atomic_sub_clamp_u32", GlobalWbinv 0x4f,
        GlobalAtomicCondSub 0x50 "global_atomic_cond_sub_u32", GlobalAtomicFmin 0x51 "global_atomic_min_num_f32",
        GlobalAtomicFmax 0x52 "global_atomic_max_num_f32", GlobalLoadBlock 0x53, GlobalStoreBlock 0x54,
        GlobalLoadTrB128 0x57, GlobalLoadTrB64 0x58, GlobalAtomicPkAddF16 0x59, GlobalAtomicPkAddBf16 0x5a,
        GlobalAtomicOrderedAddB64 0x73,
        // Scratch
        ScratchLoadBlock 0x53, ScratchStoreBlock 0x54,
    }
}

assigned! {
    Gfx12 {
        Sop2: 0x0..=0x6 | 0x8..=0x2e | 0x30..=0x35 | 0x40..=0x55,
        Sopk: 0x0..=0x2 | 0xf..=0x14,
        Sop1: 0x0..=0x5 | 0x8..=0x37 | 0x40..=0x44 | 0x47..=0x4a | 0x4c..=0x53 | 0x58 | 0x60..=0x6e,
        Sopc: 0x0..=0x11 | 0x41..=0x4e | 0x51..=0x5e,
        Sopp: 0x0..=0x3 | 0x5 | 0x7..=0xb | 0x10..=0x12 | 0x14..=0x15 | 0x1f..=0x26 | 0x30..=0x31 | 0x34..=0x3c
            | 0x40..=0x44 | 0x46..=0x49,
        Smem: 0x0..=0x5 | 0x8..=0xb | 0x10..=0x15 | 0x18..=0x1b | 0x21..=0x28,
        Vop2: 0x1..=0xe | 0x11..=0x16 | 0x18..=0x22 | 0x25..=0x27 | 0x2b..=0x2d | 0x2f..=0x38 | 0x3b..=0x3c,
        Vop1: 0x0..=0x8 | 0xa..=0x1c | 0x20..=0x25 | 0x27 | 0x2a..=0x2b | 0x2e..=0x2f | 0x31 | 0x33..=0x40 | 0x42..=0x44
            | 0x48 | 0x50..=0x6f,
        Vopc: 0x1..=0xe | 0x11..=0x1e | 0x21..=0x2e | 0x31..=0x36 | 0x39..=0x3e | 0x41..=0x46 | 0x49..=0x4e
            | 0x51..=0x56 | 0x59..=0x5e | 0x7d..=0x7f | 0x81..=0x8e | 0x91..=0x9e | 0xa1..=0xae | 0xb1..=0xb6
            | 0xb9..=0xbe | 0xc1..=0xc6 | 0xc9..=0xce | 0xd1..=0xd6 | 0xd9..=0xde | 0xfd..=0xff,
        Vop3: 0x1..=0xe | 0x11..=0x1e | 0x21..=0x2e | 0x31..=0x36 | 0x39..=0x3e | 0x41..=0x46 | 0x49..=0x4e
            | 0x51..=0x56 | 0x59..=0x5e | 0x7d..=0x7f | 0x81..=0x8e | 0x91..=0x9e | 0xa1..=0xae | 0xb1..=0xb6
            | 0xb9..=0xbe | 0xc1..=0xc6 | 0xc9..=0xce | 0xd1..=0xd6 | 0xd9..=0xde | 0xfd..=0xff | 0x101..=0x10e
            | 0x111..=0x116 | 0x118..=0x122 | 0x125..=0x127 | 0x12b | 0x12f..=0x136 | 0x13b | 0x180..=0x181
            | 0x183..=0x188 | 0x18a..=0x19c | 0x1a0..=0x1a5 | 0x1a7 | 0x1aa..=0x1ab | 0x1ae..=0x1af | 0x1b1
            | 0x1b3..=0x1c0 | 0x1c2..=0x1c4 | 0x1c8 | 0x1d0..=0x1e4 | 0x1e9..=0x1ef | 0x209..=0x218 | 0x21a..=0x21b
            | 0x21d..=0x21e | 0x220..=0x232 | 0x237..=0x23b | 0x23d | 0x240..=0x241 | 0x244..=0x248 | 0x24a..=0x24b
            | 0x24d..=0x24e | 0x250..=0x251 | 0x253..=0x25d | 0x262..=0x26f | 0x280..=0x289 | 0x2fc..=0x307
            | 0x309..=0x313 | 0x31c..=0x326 | 0x32b..=0x32f | 0x338..=0x33a | 0x33d..=0x33e | 0x341..=0x342
            | 0x360..=0x36c | 0x400..=0x410 | 0x413 | 0x416..=0x41e | 0x420..=0x422 | 0x424..=0x427 | 0x440..=0x44a
            | 0x450..=0x45a,
        Ds: 0x0..=0x10 | 0x12..=0x15 | 0x1e..=0x30 | 0x32..=0x33 | 0x35..=0x3e | 0x40..=0x50 | 0x52..=0x53 | 0x60..=0x70
            | 0x72..=0x73 | 0x76..=0x79 | 0x7e | 0x98..=0x9b | 0xa0..=0xab | 0xb0..=0xb3 | 0xcd | 0xde..=0xe2
            | 0xfe..=0xff,
        Mubuf: 0x0..=0x27 | 0x33..=0x4d | 0x50..=0x52 | 0x56 | 0x59..=0x5a,
        Flat: 0x10..=0x25 | 0x33..=0x4d | 0x50..=0x52 | 0x56 | 0x59..=0x5a,
        Global: 0x10..=0x25 | 0x28..=0x29 | 0x2b..=0x2c | 0x33..=0x4d | 0x4f..=0x54 | 0x56..=0x5a | 0x73,
        Scratch: 0x10..=0x25 | 0x53..=0x54,
    }
}
