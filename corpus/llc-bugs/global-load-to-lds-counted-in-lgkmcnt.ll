; wavediff-case v1: --mcpu=gfx950
; pass: si-insert-waitcnts
; report: https://github.com/llvm/llvm-project/pull/179305
; llc-22 counts `global_load_lds_dword` in lgkmcnt, so it awaits the `ds_read_b32` before it with `lgkmcnt(1)`. Global
; instructions count only in vmcnt (CDNA4 manual, "Global").
@kept = internal addrspace(3) global [64 x i32] poison, align 4
@filled = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "amdgpu-flat-work-group-size"="64,64" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @kept, i32 %lane
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %given = load i32, ptr addrspace(1) %from
  store i32 %given, ptr addrspace(3) %slot
  fence syncscope("wavefront") acq_rel
  %word = load i32, ptr addrspace(3) %slot
  call void @llvm.amdgcn.sched.barrier(i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @filled, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.sched.barrier(i32 0)
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %word, ptr addrspace(1) %res
  ret void
}
