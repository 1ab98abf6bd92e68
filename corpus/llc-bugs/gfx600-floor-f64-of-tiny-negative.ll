; wavediff-case v1: --function=f --mcpu=gfx600 --arg=0=-1e-300
; pass: amdgpu-isel
; report: none found
; llc-22 -O2 -mcpu=gfx600. With no v_floor_f64, llc computes x - min(fract(x), 0x3fefffffffffffff). For a tiny negative x
; that is -0.9999999999999999, not -1, whatever v_fract_f64 gives, since the `v_min_f64` keeps it below 1.
define double @f(double %x) {
  %floor = call double @llvm.floor.f64(double %x)
  ret double %floor
}
