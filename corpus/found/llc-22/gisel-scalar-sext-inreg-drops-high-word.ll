; wavediff-case v1: --function=f --llc-arg=-global-isel
; llc-22 -global-isel, gfx900. Only the low word of a uniform i64 is copied to the operand of `s_bfe_i64`, which then
; reads 63 bits. The high word is whatever the register held.
define i64 @f(i32 inreg %unused, i64 inreg %x) {
  %up = shl i64 %x, 1
  %r = ashr i64 %up, 1
  ret i64 %r
}
