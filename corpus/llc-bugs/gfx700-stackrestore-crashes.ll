; wavediff-case v1: --function=f --mcpu=gfx700 -O2 --grid=64 --block=64 --bytes=0=1024 --seed=278208 --runs=2
; llc-22, gfx700. It dies in branch relaxation on a kernel that saves and restores the stack.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,64" {
block0:
  %v25 = call ptr addrspace(5) @llvm.stacksave.p5()
  call void @llvm.stackrestore.p5(ptr addrspace(5) %v25)
  %v54 = load i32, ptr addrspace(1) %in, align 8
  %v64 = alloca [16 x i8], i32 %v54, align 16, addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %v64, align 16
  ret void
}
