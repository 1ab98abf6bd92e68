; wavediff-case v1: --function=f --arg=x=-130.0
; pass: amdgpu-isel
; report: none found
; llc-16, gfx900. `exp2` is a bare `v_exp_f32`, which flushes a denormal result in every mode: the result is 0, not
; 2^-130.
; LLVM's later release notes say that this is mended.
declare float @llvm.exp2.f32(float)

define float @f(float %x) {
  %r = call float @llvm.exp2.f32(float %x)
  ret float %r
}
