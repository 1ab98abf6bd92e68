; wavediff-case v1: --mcpu=gfx1100 --llc-arg=-global-isel
; pass: postrapseudos
; report: none found
; related: https://github.com/llvm/llvm-project/pull/171653
; llc-22 -global-isel, gfx11. With 16-bit registers, llc copies the high half of an SGPR to a VGPR. No instruction can name
; that half, and the expansion of copies after register allocation dies.
define amdgpu_kernel void @k(ptr addrspace(1) %out, <3 x half> %x) {
  store <3 x half> %x, ptr addrspace(1) %out
  ret void
}
