; wavediff-case v1: --function=f --arg=x=1.5
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/200718
; llc-22 converts a float to `i1` by comparing it with 1.0. The conversion rounds towards zero, so 1.5 gives 1, which
; fits; the code gives 0.
target triple = "amdgcn-amd-amdhsa"

define i1 @f(float %x) {
  %r = fptoui float %x to i1
  ret i1 %r
}
