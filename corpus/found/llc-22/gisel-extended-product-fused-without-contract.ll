; wavediff-case v1: --function=f --mcpu=gfx900 -O2 --llc-arg=-global-isel --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x427bd4a2 --bytes=0=9216 --bytes=1=1024 --runs=1
; pass: amdgpu-postlegalizer-combiner
; report: none found
; llc-22 -global-isel, gfx900. The `half` product is fused with the `float` addition into `v_mad_mix_f32`, though
; neither has `contract`, and so is not rounded to `half`.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %in) "denormal-fp-math"="preserve-sign,preserve-sign" {
block0:
  %v12 = call i32 @llvm.amdgcn.workitem.id.x()
  %v21 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v12
  %v62 = load half, ptr addrspace(1) %v21, align 4
  %v66 = fmul half 0xH427B, %v62
  %v68 = fpext half %v66 to float
  %v71 = fadd float %v68, 0.0
  store float %v71, ptr addrspace(1) %out, align 16
  ret void
}
