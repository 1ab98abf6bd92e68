; wavediff-case v1: --function=f --mcpu=gfx942 -O3 --llc-arg=-global-isel --grid=64 --block=64 --seed=121195 --runs=2
; pass: legalizer
; report: https://github.com/llvm/llvm-project/pull/215356
; llc-22 -global-isel, gfx942. It dies in `regbankselect` on the whole 128-bit product of two 64-bit numbers.
target triple = "amdgcn-amd-amdhsa"

define i128 @f(i64 inreg %a7, i64 inreg %a8) {
block0:
  %v19 = zext i64 %a7 to i128
  %v20 = zext i64 %a8 to i128
  %v21 = mul i128 %v19, %v20
  ret i128 %v21
}
