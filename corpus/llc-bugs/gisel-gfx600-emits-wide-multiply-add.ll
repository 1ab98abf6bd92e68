; wavediff-case v1: --function=f --mcpu=gfx600 -O2 --llc-arg=-global-isel --grid=64 --block=64 --arg=0=u32:0x0 --arg=1=u32:0x0 --bytes=0=1024 --bytes=1=1024 --runs=1
; pass: instruction-select (not certain)
; report: none found
; llc-22 -global-isel, gfx600. A load of one element at a divergent index gets its address from `v_mad_u64_u32`, which
; the chip lacks: it came with gfx700.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !{i32 64, i32 1, i32 1} {
block0:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v8 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v6
  %v10 = mul i32 %v6, 16
  %v11 = getelementptr i8, ptr addrspace(1) %out, i32 %v10
  %v43 = getelementptr i8, ptr addrspace(1) %v8, i64 16
  %v44 = load <4 x i32>, ptr addrspace(1) %v43, align 4
  %v48 = icmp ult i32 %v6, 4
  %v49 = extractelement <4 x i32> %v44, i32 %v6
  %v51 = getelementptr i8, ptr addrspace(1) %v8, i64 32
  %v52 = load i32, ptr addrspace(1) %v51, align 4
  %v53 = select i1 %v48, i32 %v49, i32 %v52
  store i32 %v53, ptr addrspace(1) %v11, align 4
  ret void
}
