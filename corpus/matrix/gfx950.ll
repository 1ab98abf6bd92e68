; wavediff-case v1: --mcpu=gfx950
; Two products in a row, of the shapes whose factors take four registers.

define amdgpu_kernel void @f16_16x16x32(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %r) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr <8 x half>, ptr addrspace(1) %p, i32 %t
  %pb = getelementptr <8 x half>, ptr addrspace(1) %q, i32 %t
  %pc = getelementptr <4 x float>, ptr addrspace(1) %r, i32 %t
  %a = load <8 x half>, ptr addrspace(1) %pa
  %b = load <8 x half>, ptr addrspace(1) %pb
  %c = load <4 x float>, ptr addrspace(1) %pc
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half> %a, <8 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  %e = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x32.f16(<8 x half> %b, <8 x half> %a, <4 x float> %d, i32 0, i32 0, i32 0)
  store <4 x float> %e, ptr addrspace(1) %pc
  ret void
}

define amdgpu_kernel void @i8_16x16x64(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %r) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %pa = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %t
  %pb = getelementptr <4 x i32>, ptr addrspace(1) %q, i32 %t
  %pc = getelementptr <4 x i32>, ptr addrspace(1) %r, i32 %t
  %a = load <4 x i32>, ptr addrspace(1) %pa
  %b = load <4 x i32>, ptr addrspace(1) %pb
  %c = load <4 x i32>, ptr addrspace(1) %pc
  %d = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x64.i8(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 0, i32 0, i32 0)
  %e = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x64.i8(<4 x i32> %b, <4 x i32> %a, <4 x i32> %d, i32 0, i32 0, i32 0)
  store <4 x i32> %e, ptr addrspace(1) %pc
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
