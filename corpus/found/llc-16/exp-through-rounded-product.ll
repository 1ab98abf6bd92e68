; wavediff-case v1: --function=f --arg=x=-15.0
; pass: amdgpu-isel
; report: none found
; llc-16, gfx900. `exp` is `v_exp_f32` of x * log2(e), and the rounding of that product grows with x. Without `afn` the
; LangRef asks for libm's value; this one is 7 ULPs off, where OpenCL allows 3.
; LLVM's later release notes say that this is mended.
declare float @llvm.exp.f32(float)

define float @f(float %x) {
  %r = call float @llvm.exp.f32(float %x)
  ret float %r
}
