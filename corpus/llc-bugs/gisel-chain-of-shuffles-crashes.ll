; wavediff-case v1: --mcpu=gfx1201 --llc-arg=-global-isel
; pass: instruction-select
; report: none found
; llc-22 -O2 -global-isel, from gfx803 on. It dies in `amdgpu-pre-ra-optimizations` when one `wave.shuffle` of a uniform
; index feeds another.
define i32 @f(i32 inreg %x) convergent {
  %once = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %x, i32 0)
  %twice = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %once, i32 0)
  ret i32 %twice
}
