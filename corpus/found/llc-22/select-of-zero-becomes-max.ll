; wavediff-case v1: --function=f --mcpu=gfx908 --arg=x=-0.0
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/issues/93414
; llc-22, gfx908. A select with no `nsz` becomes `v_max_f64`. For -0.0 the compare is false and the IR gives -0.0; the
; instruction orders the zeros and gives 0.0.
define double @f(double %x) {
  %below = fcmp ult double %x, 0.0
  %r = select i1 %below, double 0.0, double %x
  ret double %r
}
