; wavediff-case v1: --function=f
; llc-22 -O2, seen on gfx950. The intrinsic reads the low 24 bits of each operand, but with a 64-bit add after it
; llc emits `v_mad_u64_u32 v[0:1], s[0:1], v0, v1, v[2:3]`, which multiplies all 32 bits (CDNA ISA, V_MAD_U64_U32).
; f(0x1000000, 1, 0) must be 0 and is 0x1000000.
define i64 @f(i32 %a, i32 %b, i64 %c) {
  %product = call i64 @llvm.amdgcn.mul.u24.i64(i32 %a, i32 %b)
  %sum = add i64 %c, %product
  ret i64 %sum
}
