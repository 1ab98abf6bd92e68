; wavediff-case v1: --mcpu=gfx600
; pass: finalize-isel
; report: https://github.com/llvm/llvm-project/pull/208071
; llc-22 dies in branch relaxation. Its loop over the lanes ends on `s_cmp_lg_u64`, which came with gfx8.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %lane to float
  %most = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %x, i32 0)
  %res = getelementptr float, ptr addrspace(1) %out, i32 %lane
  store float %most, ptr addrspace(1) %res
  ret void
}
