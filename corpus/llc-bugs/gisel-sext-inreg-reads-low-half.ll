; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: regbankselect
; report: none found
; llc-22 -global-isel, gfx900. Sign-extending a divergent i64 from more than 32 bits must rework its high word, but
; `v_bfe_i32 v1, v0, 0, 8` reads the low one.
define i64 @f(i64 %x) {
  %up = shl i64 %x, 24
  %result = ashr i64 %up, 24
  ret i64 %result
}
