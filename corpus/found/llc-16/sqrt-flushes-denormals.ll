; wavediff-case v1: --function=f --arg=x=1e-40
; pass: amdgpu-isel
; report: none found
; llc-16, gfx900. `sqrt` is a bare `v_sqrt_f32`, which takes a denormal for zero in every mode: the result is 0, not
; 1e-20. The call has neither `afn` nor `!fpmath`, so the LangRef asks for the IEEE root.
; LLVM's later release notes say that this is mended.
declare float @llvm.sqrt.f32(float)

define float @f(float %x) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
