; wavediff-case v1: --function=f --mcpu=gfx942 -O0 --grid=1 --block=1 --arg=0=u32:0x0 --bytes=0=3072 --runs=1
; pass: amdgpu-isel
; report: none found
; llc-22, with denormals flushed. `arcp` allows the product with the reciprocal of the rounded root, which is 2.0. The
; root has no flag, yet it is fused into `v_rsq_f32`, and the result is the float below.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out) "amdgpu-flat-work-group-size"="1,64" "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
block0:
  %v191 = call float @llvm.sqrt.f32(float 0x3FEFFFFFE0000000)
  %v196 = fdiv nnan ninf arcp float 0x3FFFFFFFE0000000, %v191
  store float %v196, ptr addrspace(1) %out, align 8
  ret void
}
