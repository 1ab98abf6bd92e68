; wavediff-case v1: --function=f --mcpu=gfx906 --arg=x=0xad397290 --arg=y=1
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/198708
; llc-22, gfx906. A byte that holds only copies of the sign of %x is traced back to byte 0 of %x. `v_perm_b32` then
; gives `v_dot4_u32_u8` 0x90 in place of 0xff.
define i32 @f(i32 %x, i32 %y) {
  %high = ashr i32 %x, 16
  %signs = ashr i32 %high, 16
  %factor = and i32 %y, 255
  %first = and i32 %signs, 255
  %second = and i32 %high, 255
  %p = mul i32 %factor, %first
  %sum = add i32 %p, %y
  %q = mul i32 %factor, %second
  %r = add i32 %q, %sum
  ret i32 %r
}
