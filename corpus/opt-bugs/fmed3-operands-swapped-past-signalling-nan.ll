; wavediff-case v1: --function=f --arg=x=u32:0x7f800001 --opt-arg=-passes=instcombine
; pass: instcombine
; report: https://github.com/llvm/llvm-project/pull/216970
; bad opt: 22
; Constants are moved to the last operands, though in IEEE mode the order matters. A signalling NaN in the first place
; gives the third operand, 8.0. In the third place it gives a NaN, or as a quiet one the lesser of the others.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x) {
  %r = call float @llvm.amdgcn.fmed3.f32(float 2.0, float 8.0, float %x)
  ret float %r
}
