; wavediff-case v1: --function=f --opt-arg=-passes=instcombine
; pass: instcombine
; report: https://github.com/llvm/llvm-project/pull/179640
; bad opt: 22
; The bitcast is folded as if each `i48` made a whole number of words, which gives a vector of two. opt's verifier
; sees that here. Behind an `extractelement` or in memory it is a wrong value.
target triple = "amdgcn-amd-amdhsa"

define <3 x i32> @f() {
  %r = bitcast <2 x i48> <i48 u0x222211111111, i48 u0x444444443333> to <3 x i32>
  ret <3 x i32> %r
}
