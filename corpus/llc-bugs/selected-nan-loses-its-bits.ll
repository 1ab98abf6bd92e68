; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; llc-22 drops the select in favour of the NaN that sqrt gives, whose sign differs. A select must keep its bits.
; By the LangRef, a NaN keeps its sign, quiet bit and payload unless a floating-point operation acts on it.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x) {
  %negative = fcmp olt float %x, 0.0
  %root = call float @llvm.sqrt.f32(float %x)
  %r = select i1 %negative, float 0x7FF8000000000000, float %root
  ret float %r
}
