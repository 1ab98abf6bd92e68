; wavediff-case v1: --function=f --mcpu=gfx803 --arg=x=0xc039
; pass: si-peephole-sdwa
; report: none found
; related: https://github.com/llvm/llvm-project/pull/140760
; llc-22, gfx803. The sign extension is folded into `v_add_f32_sdwa` as `src0_sel:WORD_0`, but the SEXT bit is not set
; on a float operand. The sum is made from the zero-extended word.
define float @f(i32 %x) {
  %low = trunc i32 %x to i16
  %wide = sext i16 %low to i32
  %bits = bitcast i32 %wide to float
  %r = fadd float %bits, 0.0
  ret float %r
}
