; wavediff-case v1: --function=f --mcpu=gfx942 -O1 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x0 --arg=2=u32:0x0 --bytes=0=2048 --seed=326786 --runs=1
; pass: amdgpu-isel
; report: none found
; llc-22, gfx942. The high half of the result is the constant -0.0, and the code leaves +0.0 there.
target triple = "amdgcn-amd-amdhsa"

define double @f(ptr addrspace(1) noalias %out, <2 x half> %a6, double %a9) {
block0:
  %v20 = shufflevector <2 x half> <half 0xH8000, half 0xH8000>, <2 x half> %a6, <2 x i32> <i32 2, i32 0>
  store <2 x half> %v20, ptr addrspace(1) %out, align 8
  ret double %a9
}
