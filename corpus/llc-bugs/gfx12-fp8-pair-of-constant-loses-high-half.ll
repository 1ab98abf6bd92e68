; wavediff-case v1: --function=f --mcpu=gfx1201
; pass: si-fold-operands (not certain)
; report: none found
; llc-22 -O2, gfx12. `si-fold-operands` makes the constant a literal of `v_cvt_pk_f32_fp8`. That keeps only its low
; 16 bits, while `op_sel` still picks the high ones. The result must be <1.0, 2.0>, and is zeros. llc-19 is right.
define <2 x float> @f() {
  %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 u0x40381234, i1 true)
  ret <2 x float> %pair
}
