; wavediff-case v1: --mcpu=gfx900 --grid=1 --block=1
; pass: amdgpu-isel (not certain)
; report: none found
; related: https://github.com/llvm/llvm-project/pull/175845
; llc-22 leaves the immediate offset out of what a buffer load to LDS is said to write, though the chip adds it to the
; LDS address. It then reads that word with no `s_waitcnt vmcnt`.
@other = internal addrspace(3) global [64 x i32] poison, align 4
@tile = internal addrspace(3) global [80 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  store i32 1, ptr addrspace(3) @other
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 64, i32 163756)
  call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @tile, i32 4, i32 0, i32 0, i32 16, i32 0)
  %slot = getelementptr i8, ptr addrspace(3) @tile, i32 16
  %word = load i32, ptr addrspace(3) %slot
  store i32 %word, ptr addrspace(1) %out
  ret void
}
