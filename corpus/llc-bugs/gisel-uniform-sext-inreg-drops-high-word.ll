; wavediff-case v1: --function=f -O0 --llc-arg=-global-isel
; pass: instruction-select
; report: none found
; llc-22 -O0 -global-isel, gfx900. To sign-extend a uniform i64 from more than 32 bits, llc gives `s_bfe_i64` the low
; word and an undefined high one. With optimization the register often holds the right word by chance.
define amdgpu_ps <2 x i64> @f(<2 x i64> inreg %x) {
  %up = shl <2 x i64> %x, <i64 8, i64 8>
  %extended = ashr <2 x i64> %up, <i64 8, i64 8>
  ret <2 x i64> %extended
}
