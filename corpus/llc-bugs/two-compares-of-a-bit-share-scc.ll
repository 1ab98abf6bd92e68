; wavediff-case v1: --function=k --arg=x=u32:0
; pass: peephole-opt
; report: none found
; llc-22 -O2, any chip. The same bit is compared with 0 once for `ne` and once for `eq`. `peephole-opt` drops the first
; compare in favour of the SCC of the `s_and_b32`, then turns that into `s_bitcmp0_b32` to drop the second. The selects of
; both then follow one SCC, so both elements are replaced, or neither.
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %index = and i32 %x, 1
  %pair = insertelement <2 x i64> <i64 100, i64 200>, i64 7, i32 %index
  store <2 x i64> %pair, ptr addrspace(1) %out
  ret void
}
