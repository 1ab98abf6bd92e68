; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: regbankselect
; report: none found
; related: https://github.com/llvm/llvm-project/pull/220911
; llc-22 -global-isel, gfx900. The intrinsic, like `v_bfe_i32`, reads its width modulo 32. With uniform operands it
; becomes `s_bfe_i32`, which reads seven bits of the width, and nothing masks it.
define amdgpu_ps i32 @f(i32 inreg %x, i32 inreg %width) {
  %field = call i32 @llvm.amdgcn.sbfe.i32(i32 %x, i32 0, i32 %width)
  ret i32 %field
}
declare i32 @llvm.amdgcn.sbfe.i32(i32, i32, i32)
