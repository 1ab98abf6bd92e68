; run: @either_below fires=merge-compares
; check: v_min_f32$()
; nextln: v_cmp_$()
; not: v_cmp_$()
define i1 @either_below(float %a, float %b, float %bound) "amdgpu-ieee"="false" {
  %first = fcmp olt float %a, %bound
  %second = fcmp ogt float %bound, %b
  %result = or i1 %first, %second
  ret i1 %result
}

; A maximum would pass over the NaN that makes this false.
; run: @both_below quiet=merge-compares
define i1 @both_below(float %a, float %b, float %bound) "amdgpu-ieee"="false" {
  %first = fcmp olt float %a, %bound
  %second = fcmp olt float %b, %bound
  %result = and i1 %first, %second
  ret i1 %result
}

; run: @count_if fires=combine
; check: v_addc_$()
; not: v_cndmask$()
define i32 @count_if(i32 %count, i32 %a, i32 %b) {
  %holds = icmp slt i32 %a, %b
  %one = zext i1 %holds to i32
  %result = add i32 %count, %one
  ret i32 %result
}

; run: @multiply_add gfx803 gfx900 fires=combine
; check: v_mad_u64_u32
define i32 @multiply_add(i32 %a, i32 %b, i32 %c) {
  %product = mul i32 %a, %b
  %result = add i32 %product, %c
  ret i32 %result
}

; run: @and_not fires=combine
; check: v_bfi_b32 v0, v1, 0, v0
define i32 @and_not(i32 %a, i32 %b) {
  %inverse = xor i32 %b, -1
  %result = and i32 %a, %inverse
  ret i32 %result
}

; run: @search_or_minus_one
; check: v_ffbh_u32$()
; nextln: s_setpc_b64
define i32 @search_or_minus_one(i32 %a) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  %is_zero = icmp eq i32 %a, 0
  %result = select i1 %is_zero, i32 -1, i32 %zeros
  ret i32 %result
}

; run: @high_half_in_place gfx803 gfx900 fires=sdwa
; check: v_floor_f16_sdwa
; sameln: dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1
; not: v_perm$()
define <2 x half> @high_half_in_place(<2 x half> %a, <2 x half> %b) {
  %high = extractelement <2 x half> %b, i32 1
  %floor = call half @llvm.floor.f16(half %high)
  %result = insertelement <2 x half> %a, half %floor, i32 1
  ret <2 x half> %result
}

; run: @insert_byte gfx900
; check: v_bfi_b32
; not: v_cndmask$()
define i64 @insert_byte(i64 %bits, i8 %byte, i32 %index) {
  %bytes = bitcast i64 %bits to <8 x i8>
  %within = and i32 %index, 7
  %changed = insertelement <8 x i8> %bytes, i8 %byte, i32 %within
  %result = bitcast <8 x i8> %changed to i64
  ret i64 %result
}

; run: @uniform_index gfx900 fires=index-registers
; check: s_min_u32 m0
; nextln: s_set_gpr_idx_on m0, 8
; nextln: v_mov_b32$()
; nextln: s_set_gpr_idx_off
; run: @uniform_index gfx600 gfx803 fires=index-registers
; check: v_movreld_b32$()
; check: v_movrels_b32$()
; not: v_cndmask$()
define amdgpu_ps float @uniform_index(<8 x float> %floats, float %new, i32 inreg %to, i32 inreg %from) {
  %to.within = and i32 %to, 7
  %from.within = and i32 %from, 7
  %changed = insertelement <8 x float> %floats, float %new, i32 %to.within
  %result = extractelement <8 x float> %changed, i32 %from.within
  ret float %result
}

; run: @uniform_vector fires=index-registers
; check: s_movreld_b32
; check: s_movrels_b32
define amdgpu_ps i64 @uniform_vector(<4 x i64> inreg %numbers, i64 inreg %new, i32 inreg %to, i32 inreg %from) {
  %to.within = and i32 %to, 3
  %from.within = and i32 %from, 3
  %changed = insertelement <4 x i64> %numbers, i64 %new, i32 %to.within
  %result = extractelement <4 x i64> %changed, i32 %from.within
  ret i64 %result
}

; run: @divergent_index quiet=index-registers
define float @divergent_index(<8 x float> %floats, i32 %from) {
  %within = and i32 %from, 7
  %result = extractelement <8 x float> %floats, i32 %within
  ret float %result
}

; The minimum would be flushed, and the operands are not.
; run: @flushed_results quiet=merge-compares
define i1 @flushed_results(float %a, float %b) "amdgpu-ieee"="false" "denormal-fp-math"="preserve-sign,ieee" {
  %first = fcmp olt float %a, 0.0
  %second = fcmp olt float %b, 0.0
  %result = or i1 %first, %second
  ret i1 %result
}

; run: @saturating_sum gfx900
; check: v_add_u32$(=\w*) v0, v0, v1 clamp
define i32 @saturating_sum(i32 %a, i32 %b) {
  %sum = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
  ret i32 %sum
}

declare i32 @llvm.uadd.sat.i32(i32, i32)
