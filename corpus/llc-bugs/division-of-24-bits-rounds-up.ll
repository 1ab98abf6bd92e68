; wavediff-case v1: --function=f --arg=a=16777214 --arg=b=3
; pass: amdgpu-codegenprepare
; report: https://github.com/llvm/llvm-project/pull/201186
; llc-22 divides 24-bit numbers in floats, and never corrects downwards. With a correctly rounded reciprocal,
; 16777214 / 3 comes out as 5592405.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %a, i32 %b) {
  %x = and i32 %a, 16777215
  %y = and i32 %b, 16777215
  %q = udiv i32 %x, %y
  ret i32 %q
}
