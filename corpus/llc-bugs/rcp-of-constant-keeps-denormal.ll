; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/203566
; llc-22 -O2, gfx900. The reciprocal of the largest float is folded to the denormal 0x00200000. AMD's manuals say that
; `v_rcp_f32` flushes denormals, so the same operand in a register gives 0.
target triple = "amdgcn-amd-amdhsa"

define float @f() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call float @llvm.amdgcn.rcp.f32(float 0x47EFFFFFE0000000)
  ret float %r
}
