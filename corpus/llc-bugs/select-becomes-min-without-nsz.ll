; wavediff-case v1: --function=f --arg=x=0.0
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/210077
; related: https://github.com/llvm/llvm-project/issues/93414
; llc-22 -O2, gfx900. With no `nsz` anywhere, the select becomes `v_min_f64`, which orders -0.0 below +0.0. The compare
; finds the two zeros equal, so f(+0.0) must be +0.0, and is -0.0.
target triple = "amdgcn-amd-amdhsa"

define double @f(double %x) {
  %above = fcmp ugt double %x, -0.0
  %r = select i1 %above, double -0.0, double %x
  ret double %r
}
