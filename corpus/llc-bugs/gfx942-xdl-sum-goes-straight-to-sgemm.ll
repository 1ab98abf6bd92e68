; wavediff-case v1: --mcpu=gfx942
; pass: post-RA-hazard-rec
; report: https://github.com/llvm/llvm-project/pull/218363
; llc-22 puts `v_mfma_f32_16x16x4_f32` (8 passes) right after a `v_mfma_f32_16x16x16_f16` (4 passes) on the same
; accumulator. AMD's table forwards a sum only between instructions of as many passes, and asks for 5 wait states here.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, <4 x half> %a, float %b) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %lane to float
  %first = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %sum = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float %x, <4 x float> %first, i32 0, i32 0, i32 0)
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  store <4 x float> %sum, ptr addrspace(1) %to
  ret void
}
