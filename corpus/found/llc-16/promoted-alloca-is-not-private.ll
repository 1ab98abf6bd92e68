; wavediff-case v1: --function=f --mcpu=gfx906
; pass: amdgpu-promote-alloca
; report: https://github.com/llvm/llvm-project/pull/104051
; llc-16, gfx906. The alloca is moved to LDS although its flat address is tested, so `is.private` of it is false.
declare i1 @llvm.amdgcn.is.private(ptr)

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %other) {
  %array = alloca [4 x i32], addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  %global = addrspacecast ptr addrspace(1) %other to ptr
  %chosen = select i1 true, ptr %flat, ptr %global
  %private = call i1 @llvm.amdgcn.is.private(ptr %chosen)
  %r = zext i1 %private to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}
