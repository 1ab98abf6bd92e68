; wavediff-case v1: --mcpu=gfx950
; pass: amdgpu-isel (not certain)
; report: none found
; related: https://github.com/llvm/llvm-project/pull/175845
; llc-22 takes a load to LDS to write only the word at its pointer, though AMDGPUUsage puts each lane 16 bytes further
; on. Alias analysis then parts it from the read of a lane's third word, which is moved above the load.
@other = internal addrspace(3) global [64 x i32] poison, align 16
@tile = internal addrspace(3) global [64 x [4 x i32]] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "amdgpu-flat-work-group-size"="64,64" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %spare = getelementptr i32, ptr addrspace(3) @other, i32 %lane
  store i32 %lane, ptr addrspace(3) %spare
  %from = getelementptr [4 x i32], ptr addrspace(1) %in, i32 %lane
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) @tile, i32 16, i32 0, i32 0)
  %third = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %lane, i32 2
  %word = load i32, ptr addrspace(3) %third
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %word, ptr addrspace(1) %res
  ret void
}
