; wavediff-case v1: --mcpu=gfx950
; pass: post-RA-hazard-rec
; report: https://github.com/llvm/llvm-project/pull/218363
; llc-22 puts `v_mfma_f32_16x16x16_f16` right after a `v_mfma_f32_16x16x32_f16` on the same accumulator. The sum is
; forwarded only between like instructions.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <8 x half>, ptr addrspace(1) %in, i32 %lane
  %res = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  %wide = load <8 x half>, ptr addrspace(1) %from
  %narrow = shufflevector <8 x half> %wide, <8 x half> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %a = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half> %wide, <8 x half> %wide, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %b = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %narrow, <4 x half> %narrow, <4 x float> %a, i32 0, i32 0, i32 0)
  store <4 x float> %b, ptr addrspace(1) %res
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half>, <8 x half>, <4 x float>, i32, i32, i32)
declare <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half>, <4 x half>, <4 x float>, i32, i32, i32)
