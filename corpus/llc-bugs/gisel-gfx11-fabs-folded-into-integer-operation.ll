; wavediff-case v1: --function=f --mcpu=gfx1100 --llc-arg=-global-isel
; pass: instruction-select
; report: none found
; related: https://github.com/llvm/llvm-project/pull/219728
; llc-22 -global-isel, gfx11. The `fabs` becomes an ABS modifier of `v_xor_b16`. By the RDNA3 manual, input modifiers are
; undefined on an operand that is no float.
define i16 @f(half %x, i16 %y) {
  %magnitude = call half @llvm.fabs.f16(half %x)
  %bits = bitcast half %magnitude to i16
  %mixed = xor i16 %bits, %y
  ret i16 %mixed
}
