; wavediff-case v1: --function=k --llc-arg=-global-isel
; pass: instruction-select
; report: none found
; llc-22 -global-isel, gfx900. A uniform product of 33 bits becomes one `s_mul_i32`. Bit 32 of the result is then that
; of the first factor.
define amdgpu_kernel void @k(ptr addrspace(1) %out, i33 %a, i33 %b) {
  %product = mul i33 %a, %b
  %wide = sext i33 %product to i64
  store i64 %wide, ptr addrspace(1) %out
  ret void
}
