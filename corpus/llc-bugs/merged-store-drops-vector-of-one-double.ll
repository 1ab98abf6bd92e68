; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, gfx900. The two stores become one of four dwords, but nothing computes the `<1 x double>`: the code has no
; `v_bfi_b32` or `v_and_b32` for the sign, and stores what the registers held before. llc-19 is right.
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %second = getelementptr i8, ptr addrspace(1) %out, i64 8
  store double 0.1, ptr addrspace(1) %second, align 8
  %sign = load <1 x double>, ptr addrspace(1) %in, align 8
  %r = call <1 x double> @llvm.copysign.v1f64(<1 x double> <double 2.0>, <1 x double> %sign)
  store <1 x double> %r, ptr addrspace(1) %out, align 16
  ret void
}
