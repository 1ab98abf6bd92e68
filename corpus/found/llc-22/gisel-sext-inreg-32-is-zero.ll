; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: instruction-select
; report: https://github.com/llvm/llvm-project/pull/215457
; llc-22 -global-isel, gfx900. The sign extension of an i64's high word ends in `v_bfe_i32 v0, v0, 0, 32`. That
; instruction reads its width modulo 32, so the result is 0.
define i64 @f(i32 %x) {
  %wide = sext i32 %x to i64
  %less = sub i64 %wide, 8
  %shifted = lshr i64 %less, 32
  %high = trunc i64 %shifted to i32
  %r = sext i32 %high to i64
  ret i64 %r
}
