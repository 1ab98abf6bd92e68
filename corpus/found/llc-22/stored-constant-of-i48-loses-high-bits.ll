; wavediff-case v1: --function=k --mcpu=gfx900 --grid=1 --block=1
; pass: amdgpu-isel
; report: none found
; llc-22, gfx900. A constant `<2 x i48>` is stored as the low word of each element and a zero: 1, 3, 0. The LangRef
; packs the elements, so the words must be 1, 0x30002 and 0x40000. A vector that is not constant is stored so.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  store <2 x i48> <i48 u0x000200000001, i48 u0x000400000003>, ptr addrspace(1) %out, align 16
  ret void
}
