; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/198708
; llc-22 -O2, gfx900. The sign bits of the low half belong in the upper half of the `or`, but llc takes the whole for a
; byte permute: v_perm_b32 selects two bytes of each operand. f(0, 0x80000000) must be 0xffff8000 and is 0x00008000.
define i32 @f(i32 %a, i32 %b) {
  %a.high = lshr i32 %a, 16
  %a.16 = trunc i32 %a.high to i16
  %a.32 = sext i16 %a.16 to i32
  %high = shl i32 %a.32, 16
  %b.high = lshr i32 %b, 16
  %b.16 = trunc i32 %b.high to i16
  %low = sext i16 %b.16 to i32
  %both = or i32 %high, %low
  ret i32 %both
}
