; wavediff-case v1: --function=k
; pass: load-store-vectorizer
; report: none found
; llc-22 -O2, gfx900. Beside a wider load that covers both, load-store-vectorizer takes the i16 at byte 1 and the i16 at
; byte 2 for the same value. Only the load from byte 1 is left, and it feeds both stores.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(4) align 4 %in) {
  %in2 = getelementptr i8, ptr addrspace(4) %in, i64 2
  %at2 = load i16, ptr addrspace(4) %in2, align 2
  %out12 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store i16 %at2, ptr addrspace(1) %out12, align 4
  %all = load <2 x half>, ptr addrspace(4) %in, align 4
  store <2 x half> %all, ptr addrspace(1) %out, align 16
  %in1 = getelementptr i8, ptr addrspace(4) %in, i64 1
  %at1 = load i16, ptr addrspace(4) %in1, align 1
  store i16 %at1, ptr addrspace(1) %out, align 8
  ret void
}
