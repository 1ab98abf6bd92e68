; wavediff-case v1: --function=f --mcpu=gfx942 --arg=x=u32:0x7f800001
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/195585
; llc-22 -O2, gfx90a and later. A divergent `fneg` of two floats becomes `v_pk_add_f32` of -x and -0, which quiets a
; signalling NaN. The LangRef lets `fneg` and `copysign` change the sign bit alone.
define <2 x float> @f(<2 x float> %x) {
  %negated = fneg <2 x float> %x
  ret <2 x float> %negated
}
