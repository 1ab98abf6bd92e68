; wavediff-case v1: --mcpu=gfx950 --llc-arg=-global-isel --grid=64 --block=64
; pass: instruction-select
; report: none found
; llc-22's GlobalISel gives no register class to a sum that goes straight from one `v_smfmac` to the next, and the
; scheduler dies on it. `-verify-machineinstrs` says "Generic virtual register invalid in a Selected function".
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, <4 x half> %a, <8 x half> %b) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %a, <8 x half> %b, <4 x float> zeroinitializer, i32 1145324612, i32 0, i32 0)
  %sum = call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> %a, <8 x half> %b, <4 x float> %first, i32 1145324612, i32 0, i32 0)
  %res = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %lane
  store <4 x float> %sum, ptr addrspace(1) %res
  ret void
}
