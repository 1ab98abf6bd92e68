; wavediff-case v1: --function=f --arg=x=-0.0 --opt-arg=-passes=instcombine
; pass: instcombine
; report: https://github.com/llvm/llvm-project/pull/203567
; bad opt: 22
; With a finite factor that is not zero, `fmul.legacy` becomes `fmul`. But the legacy product of any zero is +0.0, and
; the plain one of -0.0 and 2.0 is -0.0.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %x, float 2.0)
  ret float %r
}
