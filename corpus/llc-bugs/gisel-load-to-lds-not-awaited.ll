; wavediff-case v1: --mcpu=gfx942 --llc-arg=-global-isel --grid=1 --block=1
; pass: instruction-select (not certain)
; report: none found
; related: https://github.com/llvm/llvm-project/pull/170660
; llc-22's GlobalISel drops the alias scopes of a load to LDS. A read that has scopes waits only for loads that have
; them too, so no `s_waitcnt vmcnt` comes before the read of the very same word. SelectionDAG keeps them, and waits.
@other = internal addrspace(3) global [64 x i32] poison, align 4
@tile = internal addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  store i32 1, ptr addrspace(3) @other
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @tile, i32 4, i32 0, i32 0)
  %word = load i32, ptr addrspace(3) @tile
  store i32 %word, ptr addrspace(1) %out
  ret void
}
