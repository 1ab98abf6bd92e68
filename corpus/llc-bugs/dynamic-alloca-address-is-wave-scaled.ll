; wavediff-case v1: --mcpu=gfx900
; pass: amdgpu-isel
; report: none found
; llc-22 takes the stack pointer, which counts the bytes of a whole wave, as a dynamic alloca's address in one lane. The
; first store has it in `soffset`, which is not swizzled, and the load in a VGPR, which is, so the two do not meet.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %key) {
  %last = and i32 %key, 1
  %count = add i32 %last, 1
  %words = alloca i32, i32 %count, addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %words, i32 %last
  store volatile i32 5, ptr addrspace(5) %end
  store volatile i32 9, ptr addrspace(5) %words
  %word = load volatile i32, ptr addrspace(5) %end
  store i32 %word, ptr addrspace(1) %out
  ret void
}
