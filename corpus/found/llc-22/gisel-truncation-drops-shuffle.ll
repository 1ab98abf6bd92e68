; wavediff-case v1: --function=f --mcpu=gfx900 --llc-arg=-global-isel
; pass: amdgpu-prelegalizer-combiner
; report: https://github.com/llvm/llvm-project/pull/185834
; llc-22 -global-isel, gfx900. The combiner makes one vector truncation of the truncated elements of a vector, without
; checking their order. The shuffle is lost, and the elements come back unswapped.
define <2 x i32> @f(ptr addrspace(1) %in) {
  %x = load <2 x i64>, ptr addrspace(1) %in
  %swapped = shufflevector <2 x i64> %x, <2 x i64> poison, <2 x i32> <i32 1, i32 0>
  %r = trunc <2 x i64> %swapped to <2 x i32>
  ret <2 x i32> %r
}
