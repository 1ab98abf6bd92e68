; wavediff-case v1: --function=f --arg=x=1e-40
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/217008
; llc-16, gfx900. `log2` is a bare `v_log_f32`, which takes a denormal for zero in every mode: the result is -inf, not
; -132.9.
; LLVM's later release notes say that this is mended.
declare float @llvm.log2.f32(float)

define float @f(float %x) {
  %r = call float @llvm.log2.f32(float %x)
  ret float %r
}
