; wavediff-case v1: --function=f --mcpu=gfx600 --llc-arg=-global-isel --arg=x=2.5
; pass: legalizer
; report: none found
; llc-22 -global-isel, gfx600. `floor` is x - fract(x), with x in place of the fraction if x is a NaN. The test for that
; is `v_cmp_o_f64`, the wrong way round, so every finite x gives x - x: floor(2.5) is 0.
define double @f(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

declare double @llvm.floor.f64(double)
