; wavediff-case v1: --function=f --mcpu=gfx900 -O0 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x0 --bytes=0=3072 --bytes=1=5120 --runs=1
; pass: amdgpu-isel
; report: none found
; llc-22, gfx900. `-x - -0.0` becomes `-x` in one element of a vector. For a positive zero the result must be +0, and is
; -0.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %work) "amdgpu-flat-work-group-size"="1,64" "denormal-fp-math"="preserve-sign,preserve-sign" {
block0:
  %v9 = call i32 @llvm.amdgcn.workitem.id.x()
  %v10 = getelementptr [80 x i8], ptr addrspace(1) %work, i32 %v9
  %v44 = load <2 x float>, ptr addrspace(1) %v10, align 16
  %v76 = fneg <2 x float> %v44
  %v77 = fsub <2 x float> %v76, <float 0.00390625, float -0.0>
  %v78 = fmul <2 x float> %v77, <float 2.0, float 2.0>
  store <2 x float> %v78, ptr addrspace(1) %out, align 16
  ret void
}
