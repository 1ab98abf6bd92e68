; wavediff-case v1: --function=k
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/216269
; llc-22 gives s_load_dword a base and an offset that are each 2 past a multiple of 4. Their sum is aligned, but the
; hardware drops the low bits of each, and so loads the dword before.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %in, i64 %n) {
  %few = and i64 %n, 12
  %skew = or i64 %few, 2
  %opaque = freeze i64 %skew
  %base = getelementptr i8, ptr addrspace(4) %in, i64 %opaque
  %p = getelementptr i8, ptr addrspace(4) %base, i64 6
  %v = load i32, ptr addrspace(4) %p, align 4
  store i32 %v, ptr addrspace(1) %out
  ret void
}
