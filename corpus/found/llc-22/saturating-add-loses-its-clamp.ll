; wavediff-case v1: --function=f --mcpu=gfx803 --llc-arg=-global-isel --arg=x=0xffffff80
; pass: si-fold-operands
; report: none found
; llc-22 -global-isel, gfx803. To fold the literal, `si-fold-operands` shrinks `v_add_u32 ... clamp` to its 32-bit
; encoding, which has no clamp bit. The sum wraps: the result must be 0xffffffff and is 0x368.
define i32 @f(i32 %x) {
  %r = call i32 @llvm.uadd.sat.i32(i32 %x, i32 1000)
  ret i32 %r
}

declare i32 @llvm.uadd.sat.i32(i32, i32)
