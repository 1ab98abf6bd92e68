; wavediff-case v1: --function=k --mcpu=gfx700 --block=1 --arg=pair=u32:0x7c01
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/175795
; llc-22 -O2, gfx600 and gfx700. The compare-and-swap loop keeps the old value as two floats, which quiets a signalling
; NaN. What it compares with then never equals the word in memory, and the loop does not end. bfloat fares alike.
define amdgpu_kernel void @k(ptr addrspace(1) %pair) {
  %old = atomicrmw fadd ptr addrspace(1) %pair, <2 x half> <half 1.0, half 1.0> monotonic
  ret void
}
