; wavediff-case v1: --function=f
; pass: amdgpu-codegenprepare
; report: https://github.com/llvm/llvm-project/pull/80622
; llc-16, gfx900. A 64-bit division takes the path through `float`, which is exact up to 24 bits, although its dividend
; has 31. The quotient loses its low bits.
define i64 @f(i32 %x, i1 %first) {
  %half = lshr i32 %x, 1
  %dividend = zext i32 %half to i64
  %divisor = select i1 %first, i64 3, i64 -5
  %r = udiv i64 %dividend, %divisor
  ret i64 %r
}
