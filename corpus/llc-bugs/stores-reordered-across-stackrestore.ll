; wavediff-case v1: --function=f --mcpu=gfx1201 -O3 --grid=1 --block=1 --arg=in=u32:59 --arg=count=u32:3
; pass: postmisched
; report: none found
; llc-22 -O3, from gfx11 on. The second `alloca` takes the place of the first, but the scheduler after register allocation
; holds the two apart, and moves the store to the first behind the store to the second. The low word must be 0, and is 59.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) noalias %in, i32 %count) {
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %first = alloca [16 x i8], i32 %count, align 128, addrspace(5)
  %old = load i32, ptr addrspace(1) %in, align 16
  store i32 %old, ptr addrspace(5) %first, align 16
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  %second = alloca [16 x i8], i32 %count, align 128, addrspace(5)
  store i32 0, ptr addrspace(5) %second, align 16
  %both = load i64, ptr addrspace(5) %second, align 16
  store i64 %both, ptr addrspace(1) %out, align 4
  ret void
}

declare ptr addrspace(5) @llvm.stacksave.p5()
declare void @llvm.stackrestore.p5(ptr addrspace(5))
