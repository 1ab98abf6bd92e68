; wavediff-case v1: --mcpu=gfx950
; pass: post-RA-hazard-rec
; report: https://github.com/llvm/llvm-project/pull/197267
; llc-22 overwrites the data of a `buffer_store_dwordx4` with an SGPR offset in the very next instruction. That was
; measured to store a wrong dword.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %skip) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 8192, i32 159744)
  %from = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %lane
  %a = load <4 x float>, ptr addrspace(1) %from
  %at = shl i32 %lane, 4
  %s0 = and i32 %skip, 1024
  %s1 = or i32 %s0, 2048
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %a, ptr addrspace(8) %rsrc, i32 %at, i32 %s0, i32 0)
  %b = fmul <4 x float> %a, %a
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float> %b, ptr addrspace(8) %rsrc, i32 %at, i32 %s1, i32 0)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4f32(<4 x float>, ptr addrspace(8), i32, i32, i32)
