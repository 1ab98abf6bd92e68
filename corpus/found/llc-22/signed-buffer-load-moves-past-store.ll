; wavediff-case v1: --function=f --mcpu=gfx1010 --wave-size=32 -O1 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x1a996669 --bytes=0=512 --bytes=1=1024 --runs=1
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/77470
; llc-22, gfx1010 and others. When the `sext` is folded into `buffer_load_sbyte`, the load loses its place in the order
; of memory accesses, and comes after the store to the same byte.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %work) "target-features"="+cumode" {
block0:
  %v24 = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %work, i16 0, i64 1024, i32 822177708)
  %v25 = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %v24, i32 15, i32 1, i32 0)
  %v27 = getelementptr i8, ptr addrspace(1) %work, i64 16
  store i32 -8388608, ptr addrspace(1) %v27, align 4
  %v34 = sext i8 %v25 to i32
  store i32 %v34, ptr addrspace(1) %out, align 8
  ret void
}
