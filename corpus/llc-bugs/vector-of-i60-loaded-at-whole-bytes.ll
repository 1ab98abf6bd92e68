; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/136739
; llc-22 -O2, gfx900. A vector's elements are packed bit to bit, so element 2 starts at byte 15. llc loads 8 bytes from
; byte 14, as if each element took 7, and does not mask them. Vectors of 3, 4, 5, 7, 8 or 9 such elements are read right.
target triple = "amdgcn-amd-amdhsa"

define i64 @f(ptr addrspace(1) %in) {
  %all = load <6 x i60>, ptr addrspace(1) %in, align 16
  %third = extractelement <6 x i60> %all, i32 2
  %r = zext i60 %third to i64
  ret i64 %r
}
