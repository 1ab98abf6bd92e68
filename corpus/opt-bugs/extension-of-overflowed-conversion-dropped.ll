; wavediff-case v1: --function=f --mcpu=gfx1030 --wave-size=64 -O2 --grid=2 --block=2 --arg=0=u32:0x0 --bytes=0=1824 --runs=1
; pass: instcombine
; report: none found
; bad opt: 22
; The integer has few enough significant bits for a half, but is too large for one. opt converts it straight to `float`,
; and so loses the infinity.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) "denormal-fp-math"="preserve-sign,preserve-sign" "target-features"="+cumode" {
block0:
  %v7 = call i32 @llvm.amdgcn.workitem.id.x()
  %v64 = mul i32 %v7, 16
  %v65 = getelementptr i8, ptr addrspace(1) %out, i32 %v64
  %v76 = shl i32 %v7, 24
  %v87 = sitofp i32 %v76 to half
  %v88 = fpext half %v87 to float
  store float %v88, ptr addrspace(1) %v65, align 4
  ret void
}
