; wavediff-case v1: --function=f --arg=x=-0.25
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/65761
; llc-16, gfx900. `round` is `trunc(x)` plus a signed one or +0.0, and -0.0 + 0.0 is 0.0. libm's round(-0.25) is -0.0.
declare float @llvm.round.f32(float)

define float @f(float %x) {
  %r = call float @llvm.round.f32(float %x)
  ret float %r
}
