; wavediff-case v1: --mcpu=gfx1030 --wave-size=64
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/issues/185303
; llc-22, gfx1010 and gfx1030, in waves of 64. It dies on `wave.shuffle`, and builds the same function in waves of 32.
define i32 @f(i32 %x, i32 %i) {
  %lane = and i32 %i, 63
  %r = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %x, i32 %lane)
  ret i32 %r
}
