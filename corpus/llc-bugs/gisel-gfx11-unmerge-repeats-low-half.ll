; wavediff-case v1: --function=f --mcpu=gfx1100 --llc-arg=-global-isel --arg=x=u32:0x00020001
; pass: instruction-select
; report: https://github.com/llvm/llvm-project/pull/188287
; llc-22 -global-isel, gfx11. With 16-bit registers, both elements of a pair are taken from the low half of its register.
; <1, 2> must give <1.0, 2.0>, and gives <1.0, 1.0>. llc-19 is right.
define <2 x float> @f(<2 x i16> inreg %x) {
  %floats = uitofp <2 x i16> %x to <2 x float>
  ret <2 x float> %floats
}
