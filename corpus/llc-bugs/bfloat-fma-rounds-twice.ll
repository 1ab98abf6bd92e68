; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/171904
; llc-22 computes a bfloat fma as a float fma and rounds again, so a tiny addend no longer breaks a tie.
target triple = "amdgcn-amd-amdhsa"

define bfloat @f(bfloat %a, bfloat %c) {
  %r = call bfloat @llvm.fma.bf16(bfloat %a, bfloat 1.5, bfloat %c)
  ret bfloat %r
}
