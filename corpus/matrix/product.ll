; wavediff-case v1: --mcpu=gfx90a
; D = A * B for row-major matrices, A of 16 by 4 floats and B of 4 by 16, in one instruction.

define amdgpu_kernel void @product(ptr addrspace(1) noalias %0, ptr addrspace(1) noalias %1, ptr addrspace(1) noalias %2) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %line = and i32 %lane, 15
  %k = lshr i32 %lane, 4
  %a.at = getelementptr [4 x float], ptr addrspace(1) %0, i32 %line, i32 %k
  %b.at = getelementptr [16 x float], ptr addrspace(1) %1, i32 %k, i32 %line
  %x = load float, ptr addrspace(1) %a.at
  %y = load float, ptr addrspace(1) %b.at
  %sums = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %x, float %y, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  %sum0 = extractelement <4 x float> %sums, i32 0
  %d0 = getelementptr [4 x [16 x float]], ptr addrspace(1) %2, i32 %k, i32 0, i32 %line
  store float %sum0, ptr addrspace(1) %d0
  %sum1 = extractelement <4 x float> %sums, i32 1
  %d1 = getelementptr [4 x [16 x float]], ptr addrspace(1) %2, i32 %k, i32 1, i32 %line
  store float %sum1, ptr addrspace(1) %d1
  %sum2 = extractelement <4 x float> %sums, i32 2
  %d2 = getelementptr [4 x [16 x float]], ptr addrspace(1) %2, i32 %k, i32 2, i32 %line
  store float %sum2, ptr addrspace(1) %d2
  %sum3 = extractelement <4 x float> %sums, i32 3
  %d3 = getelementptr [4 x [16 x float]], ptr addrspace(1) %2, i32 %k, i32 3, i32 %line
  store float %sum3, ptr addrspace(1) %d3
  ret void
}
