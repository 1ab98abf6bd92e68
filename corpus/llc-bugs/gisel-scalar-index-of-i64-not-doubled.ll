; wavediff-case v1: --function=f --llc-arg=-global-isel --arg=index=1
; pass: instruction-select
; report: https://github.com/llvm/llvm-project/pull/216698
; llc-22 -global-isel, gfx900. `s_movrels_b64` and `s_movreld_b64` add M0 to a register number, and the ISA wants it even.
; llc puts the element's index there without doubling it, so element 1 is read from s[1:2], not s[2:3].
define amdgpu_ps i64 @f(<8 x i64> inreg %vector, i32 inreg %index) {
  %element = extractelement <8 x i64> %vector, i32 %index
  ret i64 %element
}
