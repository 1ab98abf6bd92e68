; wavediff-case v1: --mcpu=gfx942
; pass: post-RA-hazard-rec
; report: none found
; related: https://github.com/llvm/llvm-project/pull/100276
; llc-22, gfx942 and gfx950. `v_fma_mixhi_f16` puts its result in the high half, and AMD's table asks for a wait state
; before VALU reads a result whose bits were moved. llc gives one only if the first source is a half.
define <2 x half> @f(float %a, half %b, half %c, <2 x half> %v) #0 {
  %y = fpext half %b to float
  %z = fpext half %c to float
  %m = call float @llvm.fma.f32(float %a, float %y, float %z)
  %h = fptrunc float %m to half
  %w = insertelement <2 x half> %v, half %h, i32 1
  %r = fmul <2 x half> %w, %w
  ret <2 x half> %r
}
attributes #0 = { "denormal-fp-math-f32"="preserve-sign" }
