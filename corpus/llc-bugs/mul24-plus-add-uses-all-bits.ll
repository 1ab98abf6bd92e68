; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/198729
; llc-22 selects v_mad_u64_u32, which multiplies all 32 bits of each factor and not the low 24.
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %sum, i32 %x) {
  %square = call i64 @llvm.amdgcn.mul.u24.i64(i32 %x, i32 %x)
  %r = add i64 %square, %sum
  ret i64 %r
}
