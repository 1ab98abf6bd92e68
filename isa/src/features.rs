//! The ways in which chips differ. Code outside this crate asks for one of these, and never for a chip's age.

use bitflags::bitflags;

bitflags! {
    /// What a chip has, beyond the opcodes that [`Chip::has`](crate::Chip::has) answers for.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u128 {
        /// 16-bit integer and float arithmetic.
        const INSTS_16_BIT = 1 << 0;
        /// The SDWA encoding.
        const SDWA = 1 << 1;
        /// SDWA takes scalar and inline sources, an output modifier and any compare destination.
        const SDWA_SCALAR = 1 << 2;
        /// The DPP encoding.
        const DPP = 1 << 3;
        /// DPP's `row_newbcast` control, which 64-bit operations may use too. See also [`Features::DPP8`].
        const DPP_ROW_BROADCAST = 1 << 4;
        /// Arithmetic on pairs of 16-bit values, and `op_sel`.
        const PACKED_MATH = 1 << 5;
        /// `flat_*` instructions.
        const FLAT = 1 << 6;
        /// `global_*` and `scratch_*` instructions, and offsets on `flat_*`.
        const GLOBAL_INSTS = 1 << 7;
        /// Buffer instructions take a 64-bit address.
        const ADDR64 = 1 << 8;
        /// The hardware sets up scratch: no resource descriptor and no wave offset.
        const ARCHITECTED_SCRATCH = 1 << 9;
        /// The three work-item ids arrive in `v0`, 10 bits each.
        const PACKED_WORKITEM_IDS = 1 << 10;
        /// Vector register tuples start at an even register.
        const ALIGNED_VGPRS = 1 << 11;
        /// Accumulation registers and matrix instructions.
        const AGPRS = 1 << 12;
        /// AGPRs and VGPRs share one file, split at the descriptor's `accum_offset`, and memory
        /// and matrix instructions take either.
        const UNIFIED_AGPRS = 1 << 13;
        /// Global and buffer accesses may have any alignment under HSA.
        const UNALIGNED_GLOBAL = 1 << 14;
        /// LDS accesses may have any alignment under HSA.
        const UNALIGNED_LDS = 1 << 15;
        /// The inline constant 1/(2π).
        const INV_2PI = 1 << 16;
        /// M0 bounds every LDS access, so code must set it first.
        const LDS_NEEDS_M0 = 1 << 17;
        /// An LDS access is bounds-checked after its offset is added, so its base may be negative.
        const LDS_NEGATIVE_BASE = 1 << 18;
        /// The `src_shared_base` family of sources.
        const APERTURE_REGS = 1 << 19;
        /// `clamp` saturates integer results.
        const INT_CLAMP = 1 << 20;
        /// The chip may replay memory instructions after a page fault.
        const XNACK = 1 << 21;
        /// The chip may run with ECC, under which `_d16` loads overwrite the whole register.
        const SRAM_ECC = 1 << 22;
        /// The cache bits are `sc0`, `nt` and `sc1`, which give a scope.
        const SCOPE_BITS = 1 << 23;
        /// The loader can preload kernel arguments into SGPRs.
        const KERNARG_PRELOAD = 1 << 24;
        /// `v_min` and `v_max` flush denormals as the mode says.
        const MIN_MAX_DENORM_MODE = 1 << 25;
        /// The condition that `v_div_scale` writes can be trusted.
        const DIV_SCALE_CONDITION = 1 << 26;
        /// Results of transcendental and part-register writes, and VALU writes of SGPRs, are
        /// forwarded late and need the further wait states of CDNA 3.
        const FORWARDING_HAZARDS = 1 << 27;
        /// `s_barrier` does not wait for outstanding memory operations by itself and needs no
        /// `s_waitcnt` before it.
        const BACK_OFF_BARRIER = 1 << 28;
        /// The matrix unit of CDNA 4, whose results take one more wait state.
        const CDNA4_MATRIX = 1 << 29;
        /// A 64-bit shift goes wrong if its amount is in the last VGPR that the wave was given.
        const LAST_VGPR_SHIFT_BUG = 1 << 30;
        /// `v_dot2*_f32_f16` takes denormal halves as zero in any mode.
        const DOT_FLUSHES_HALVES = 1 << 31;
        /// `flat_scratch` holds a lane's size, then the wave's offset in units of 256 bytes, and not an address.
        const FLAT_SCRATCH_OFFSET = 1 << 32;
        /// A scalar load can add both a register and an immediate offset.
        const SCALAR_OFFSET_SUM = 1 << 33;
        /// `v_mac_f16`, `v_madak_f16` and `v_madmk_f16` leave the high half of their register alone.
        const MAC_KEEPS_HIGH_HALF = 1 << 34;
        /// The size of a buffer with a stride counts records even in an access without an index.
        const STRIDE_COUNTS_RECORDS = 1 << 35;
        /// A store reads its data late, and `expcnt` says when it has.
        const STORE_DATA_EXPCNT = 1 << 36;
        /// A scalar load needs wait states after an ALU has written a register that it reads.
        const SCALAR_LOAD_HAZARDS = 1 << 37;
        /// A vector memory instruction needs wait states after the VALU has written an SGPR that it reads.
        const VMEM_SGPR_HAZARD = 1 << 38;
        /// A message needs a wait state after the SALU has written M0.
        const MESSAGE_M0_HAZARD = 1 << 39;
        /// `s_movrel*` needs a wait state after the SALU has written M0.
        const MOVREL_M0_HAZARD = 1 << 40;
        /// 8-bit floats are those of the Open Compute Project. Without this they are the FNUZ ones: a bias that is
        /// larger by one, no infinity, and one NaN in the place of -0.
        const OCP_FP8 = 1 << 41;
        /// A load to LDS needs a wait state after the SALU has written M0.
        const LOAD_TO_LDS_M0_HAZARD = 1 << 42;
        /// `blgp` negates the sources of an `f64` matrix product.
        const MATRIX_NEGATION = 1 << 43;
        /// Dense products of narrow floats are cut off to a common grid before they are summed, as on CDNA 3.
        const ALIGNED_MATRIX_SUMS = 1 << 44;
        /// A buffer resource says how large the elements of a swizzled buffer are. Without this they are dwords.
        const SWIZZLE_ELEMENT_SIZE = 1 << 45;
        /// A buffer resource that adds the lane to the index has four more bits of stride in place of its data format.
        const LONG_LANE_STRIDE = 1 << 46;
        /// The mode has the bit `FP16_OVFL`.
        const OVERFLOW_MODE = 1 << 47;
        /// A scalar load overwrites VCCZ when it completes.
        const SCALAR_LOAD_VCCZ_BUG = 1 << 48;
        /// A buffer access to scratch is not range-checked, so its vector offset may be negative.
        const SCRATCH_NEGATIVE_BASE = 1 << 49;
        /// Export and interpolation instructions.
        const GRAPHICS = 1 << 50;
        /// Image instructions.
        const IMAGES = 1 << 51;
        /// Waves may have 32 lanes as well as 64.
        const WAVE32 = 1 << 52;
        /// A work-group may spread over the two compute units of a work-group processor, which have a cache each.
        const WGP_MODE = 1 << 53;
        /// The 64-bit vector encodings take a literal.
        const VOP3_LITERAL = 1 << 54;
        /// A vector ALU instruction may read two scalar values, unless it is a 64-bit shift.
        const TWO_SCALAR_SOURCES = 1 << 55;
        /// [`Operand::Null`](crate::Operand::Null).
        const NULL_OPERAND = 1 << 56;
        /// `v_cmpx` writes no mask but EXEC.
        const CMPX_WRITES_ONLY_EXEC = 1 << 57;
        /// DPP8, and DPP's `row_share`, `row_xmask` and `fi`, in place of the controls that cross rows.
        const DPP8 = 1 << 58;
        /// [`Encoding::E64Dpp`](crate::Encoding::E64Dpp), and DPP on compares.
        const VOP3_DPP = 1 << 59;
        /// The second source of a 64-bit encoding with DPP may be a scalar register or an inline constant.
        const DPP_SCALAR_SRC1 = 1 << 60;
        /// DPP on a `rev` shift moves the count across lanes, and not the value that is shifted.
        const DPP_MOVES_SHIFT_COUNT = 1 << 102;
        /// Every 16-bit result of the vector ALU leaves the other half of its register alone.
        const KEEPS_OTHER_HALF = 1 << 61;
        /// Every 16-bit operand of the vector ALU may be either half. The 32-bit encodings then reach only `v0` to
        /// `v127`.
        const TRUE16 = 1 << 62;
        /// A write of `vcc_lo` or `vcc_hi` alone updates VCCZ.
        const HALF_WRITES_UPDATE_VCCZ = 1 << 114;
        /// `v_pk_fmac_f16` and most dot products of 16-bit floats read an inline constant in both halves.
        const REPEATED_INLINE_CONSTANTS = 1 << 115;
        /// Float dot products and WMMA cut their terms off to a common grid, and ignore the float mode and `clamp`.
        const ALIGNED_DOT_SUMS = 1 << 116;
        /// That adder subtracts a term by adding its ones' complement, and has no denormal singles.
        const ONES_COMPLEMENT_DOT_SUMS = 1 << 117;
        /// The two parts of a VOPD instruction may read one VGPR through the same port, and two moves any VGPRs.
        const DUAL_SHARES_READS = 1 << 63;
        /// Each 16 lanes hold all of a WMMA's A and B, and a 16-bit element of C or D takes a whole register.
        const WMMA_REPEATS_INPUTS = 1 << 64;
        /// The mode has no IEEE and DX10-clamp bits. Minima and maxima take a signalling NaN as they do a quiet one.
        const NO_IEEE_MODE = 1 << 65;
        /// `s_getpc_b64` gives 48 bits, without their sign.
        const GETPC_ZERO_EXTENDS = 1 << 66;
        /// In a wave of 64 lanes, `ds_permute` and `ds_bpermute` stay within each 32.
        const PERMUTE_WITHIN_HALVES = 1 << 67;
        /// Stores, and atomics without a result, have a counter of their own.
        const STORE_COUNTER = 1 << 68;
        /// LDS and scalar memory have a counter each, and each counter has its own `s_wait_*`.
        const SPLIT_COUNTERS = 1 << 69;
        /// A flat instruction counts both as an LDS and as a vector memory operation, in order with either kind.
        const FLAT_COUNTS_IN_ORDER = 1 << 118;
        /// The cache bit `dlc`.
        const DLC = 1 << 70;
        /// A load passes the L1 cache by only with `dlc`. Without this `glc` does that, and `dlc` is a hint.
        const DLC_BYPASSES_L1 = 1 << 71;
        /// Memory instructions have a [`Scope`](crate::Scope) and a temporal hint in place of cache bits.
        const SCOPE_FIELD = 1 << 72;
        /// Loads may write their VGPRs out of order, though they count as done in order.
        const UNORDERED_LOAD_WRITES = 1 << 73;
        /// A `_d16` load writes its whole VGPR back, so the vector ALU must leave the other half alone until then.
        const D16_WRITES_WHOLE_VGPR = 1 << 74;
        /// An atomic `f32` addition in global memory keeps denormals.
        const ATOMIC_ADD_KEEPS_DENORMALS = 1 << 75;
        /// A buffer instruction's scalar offset is a register or `null`, and never a constant.
        const REGISTER_SOFFSET = 1 << 76;
        /// A buffer resource has one format field, and a field that chooses how accesses are range-checked.
        const OOB_SELECT = 1 << 77;
        /// A buffer resource has two bits for swizzling, which choose between elements of 4 and of 16 bytes.
        const TWO_SWIZZLE_BITS = 1 << 122;
        /// A buffer resource has a field that multiplies its stride.
        const STRIDE_SCALE = 1 << 123;
        /// `s_getreg` can read 20 bits of a count of cycles.
        const CYCLE_COUNTER = 1 << 124;
        /// The hardware registers have gfx12's numbers and fields. The count of cycles has 64 bits, and the apertures
        /// are not among them.
        const RENUMBERED_HWREGS = 1 << 125;
        /// Only LDS instructions flush denormals in their float atomics, and all of these follow the wave's mode.
        const LDS_ATOMICS_FOLLOW_MODE = 1 << 126;
        /// Message 3 gives a wave's VGPRs and scratch back before it ends.
        const DEALLOC_MESSAGE = 1 << 127;
        /// `flat_scratch` is a pair of hardware registers, which code sets with `s_setreg`.
        const FLAT_SCRATCH_HWREG = 1 << 78;
        /// A scratch instruction may have neither a vector nor a scalar address.
        const SCRATCH_WITHOUT_ADDRESS = 1 << 79;
        /// The address registers of a scratch instruction are signed.
        const SIGNED_SCRATCH_ADDRESS = 1 << 80;
        /// The work-group's ids arrive in `ttmp9` (x) and in the halves of `ttmp7` (y, z).
        const GROUP_IDS_IN_TTMPS = 1 << 81;
        /// Every wave has every SGPR, and a descriptor's count of them is zero.
        const ALL_SGPRS_ALLOCATED = 1 << 82;
        /// The hardware checks the dependencies for which GCN needs wait states.
        const INTERLOCKS = 1 << 119;
        /// `v_nop` never reaches the vector ALU, and so mends no hazard.
        const DISCARDS_V_NOP = 1 << 120;
        /// A VOPD pair whose first or second sources are both even or both odd VGPRs may fail to wait for one of them.
        const DUAL_PARITY_HAZARD = 1 << 121;
        /// A `v_permlane*` after a `v_cmpx` needs a vector ALU instruction in between.
        const CMPX_PERMLANE_HAZARD = 1 << 83;
        /// The scalar unit must not write an SGPR that a vector memory or LDS instruction may have yet to read.
        const VMEM_SCALAR_WRITE_HAZARD = 1 << 84;
        /// The vector ALU must not write an SGPR that a scalar load may have yet to read.
        const SMEM_VECTOR_WRITE_HAZARD = 1 << 85;
        /// The vector ALU must not write EXEC while another unit may have yet to read it.
        const EXEC_WAR_HAZARD = 1 << 86;
        /// An LDS and a vector memory access with a branch between them need `s_waitcnt_vscnt null, 0`.
        const LDS_BRANCH_VMEM_HAZARD = 1 << 87;
        /// `s_denorm_mode` needs three wait states after a float atomic in vector memory.
        const ATOMIC_DENORM_MODE_HAZARD = 1 << 88;
        /// A branch by 0x3f dwords goes wrong.
        const BRANCH_OFFSET_3F_BUG = 1 << 89;
        /// `s_inst_prefetch` can hang.
        const INST_PREFETCH_BUG = 1 << 90;
        /// In WGP mode, an access to LDS of several dwords must be aligned.
        const LDS_MISALIGNED_BUG = 1 << 91;
        /// A `flat_*` instruction ignores its offset when it reaches global memory.
        const FLAT_OFFSET_BUG = 1 << 92;
        /// A scratch instruction with a vector address goes wrong if its offset is negative and no multiple of 4.
        const UNALIGNED_SCRATCH_OFFSET_BUG = 1 << 93;
        /// A scratch instruction with both addresses goes wrong if their sum carries out of the low two bits.
        const SCRATCH_SWIZZLE_BUG = 1 << 94;
        /// The vector ALU needs `va_vdst(0)` to read a transcendental's result within five instructions.
        const TRANS_USE_HAZARD = 1 << 95;
        /// In wave64, reading two fresh VGPRs that were written either side of a write of EXEC needs `va_vdst(0)`.
        const PARTIAL_FORWARDING_HAZARD = 1 << 96;
        /// In wave64, an SGPR that was read as a lane mask and then written needs a wait before it is read again.
        const MASK_WRITE_HAZARD = 1 << 97;
        /// An SGPR that the vector ALU has read and that is then written needs `s_wait_alu` before it is read again.
        const SGPR_READ_HAZARD = 1 << 98;
        /// `v_mad_u64_u32` and `v_mad_i64_i32` go wrong if the result overlaps a source.
        const MAD_OVERLAP_BUG = 1 << 99;
        /// A WMMA needs a vector ALU instruction before it if its A, B or indexes are the result of the WMMA before.
        const WMMA_HAZARD = 1 << 100;
        /// A store of system scope needs the wave's earlier memory operations to be done.
        const WAITS_BEFORE_SYSTEM_STORES = 1 << 101;
        /// A float compare-and-swap flushes denormals as the wave's mode flushes inputs.
        const COMPARE_SWAP_FOLLOWS_MODE = 1 << 103;
        /// Its targets differ in more than XNACK when code runs: in wave size, WGP mode or a processor's errata.
        const DISTINCT_TARGETS = 1 << 104;
        /// `s_getreg` reads the base of the wave's scratch.
        const READABLE_SCRATCH_BASE = 1 << 105;
        /// The SGPR that describes a wave's group has the wave's number too, from bit 20.
        const WAVE_NUMBER_IN_GROUP_INFO = 1 << 106;
    }
}
