; wavediff-case v1: --function=f --mcpu=gfx1201 --llc-arg=-global-isel --arg=x=0.0
; pass: amdgpu-prelegalizer-combiner
; report: none found
; related: https://github.com/llvm/llvm-project/issues/93414
; llc-22 -global-isel, gfx12. With no `nsz`, the select becomes `v_minimum_f32`, which orders -0.0 below +0.0. The compare
; finds the two zeros equal, so f(+0.0) must be +0.0, and is -0.0.
define float @f(float %x) {
  %keeps = fcmp ule float %x, -0.0
  %least = select i1 %keeps, float %x, float -0.0
  ret float %least
}
