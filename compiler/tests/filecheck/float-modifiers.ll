; run: @negated_minimum fires=negate-sources
; check: v_max_f32_e64 v0, -v0, -v1
; not: v_xor$()
define float @negated_minimum(float %a, float %b) {
  %least = call nnan float @llvm.minnum.f32(float %a, float %b)
  %result = fneg float %least
  ret float %result
}

; A sum that cancels is +0 with either sign of its terms.
; run: @negated_sum quiet=negate-sources
; check: v_xor_b32$()
define float @negated_sum(float %a, float %b) {
  %sum = fadd float %a, %b
  %result = fneg float %sum
  ret float %result
}

; run: @negated_pairs gfx900 fires=negate-sources
; check: v_pk_min_f16 v0, v0, v1 neg_lo:[1,1] neg_hi:[1,1]
define <2 x half> @negated_pairs(<2 x half> %a, <2 x half> %b) {
  %most = call nnan <2 x half> @llvm.maxnum.v2f16(<2 x half> %a, <2 x half> %b)
  %result = fneg <2 x half> %most
  ret <2 x half> %result
}

; run: @unit_range fires=clamp
; check: v_add_f32_e64 v0, v0, v1 clamp
; not: v_min$()
define float @unit_range(float %a, float %b) {
  %sum = fadd float %a, %b
  %above = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %result = call float @llvm.minnum.f32(float %above, float 1.0)
  ret float %result
}

; Without the mode, the clamp bit would pass a NaN on.
; run: @unit_range_keeping_nans fires=clamp
; not: clamp
; check: v_med3_f32 v0, v0, 0, 1.0
define float @unit_range_keeping_nans(float %a) "amdgpu-dx10-clamp"="false" {
  %above = call float @llvm.maxnum.f32(float %a, float 0.0)
  %result = call float @llvm.minnum.f32(float %above, float 1.0)
  ret float %result
}

; In this order a NaN gives 1.
; run: @minimum_first quiet=clamp
define float @minimum_first(float %a) {
  %below = call float @llvm.minnum.f32(float %a, float 1.0)
  %result = call float @llvm.maxnum.f32(float %below, float 0.0)
  ret float %result
}

; run: @mixed gfx906 fires=combine
; check: v_fma_mix_f32 v0, -v0, v0, v1 op_sel:[0,1,0] op_sel_hi:[1,1,0]
define float @mixed(<2 x half> %pair, float %addend) {
  %low = extractelement <2 x half> %pair, i32 0
  %high = extractelement <2 x half> %pair, i32 1
  %negated = fneg half %low
  %a = fpext half %negated to float
  %b = fpext half %high to float
  %result = call float @llvm.fma.f32(float %a, float %b, float %addend)
  ret float %result
}

; run: @flushing fires=combine
; check: v_mad_f32
define float @flushing(float %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %product = fmul float %a, %b
  %result = fadd float %product, %c
  ret float %result
}

; run: @keeping_denormals quiet=combine
; check: v_mul_f32$()
define float @keeping_denormals(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %result = fadd float %product, %c
  ret float %result
}
