; wavediff-case v1: --function=f --mcpu=gfx600 --arg=x=-0.25
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/issues/65629
; llc-22 -O2 -mcpu=gfx600. With no instruction to round a double, `ceil` adds +0.0 to the truncated value, and `rint`,
; `nearbyint` and `roundeven` add and subtract 2^52. Either way a result of -0.0 becomes +0.0.
define double @f(double %x) {
  %up = call double @llvm.ceil.f64(double %x)
  ret double %up
}
