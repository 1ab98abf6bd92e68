; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/issues/93414
; llc-22 selects v_max_f32 on the strength of the nsz of the compare, but the select has none and must give %b for two zeros.
; By the LangRef `nsz` has no effect on `fcmp`.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %a, float %b) {
  %greater = fcmp nnan nsz ogt float %a, %b
  %r = select i1 %greater, float %a, float %b
  ret float %r
}
