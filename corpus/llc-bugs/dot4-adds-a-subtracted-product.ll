; wavediff-case v1: --function=f --mcpu=gfx1100 --arg=a=u32:0x02000003 --arg=b=u32:0x05000000 --arg=c=u32:100
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/198412
; llc-22 -O2, on chips with `v_dot4`. One product of bytes is subtracted and one is added, and both go into a dot product,
; which only adds. 100 - 2 * 5 + 3 * 5 must be 105, and is 125. An `xor` in place of the `sub` goes the same way.
define i32 @f(i32 %a, i32 %b, i32 %c) {
  %a3 = ashr i32 %a, 24
  %b3 = ashr i32 %b, 24
  %byte = trunc i32 %a to i8
  %a0 = sext i8 %byte to i32
  %first = mul i32 %a3, %b3
  %second = mul i32 %a0, %b3
  %less = sub i32 %c, %first
  %sum = add i32 %second, %less
  ret i32 %sum
}
