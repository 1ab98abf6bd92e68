; wavediff-case v1: --function=f --mcpu=gfx1201
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, gfx12. The negation of C is folded into a WMMA of 8-bit floats as `neg_lo`. The RDNA4 manual gives those
; opcodes no NEG (section 7.7), and captures for AMD's rocjitsu show a gfx1201 ignoring it. So C is added, not subtracted.
define <8 x float> @f(<8 x i8> %small) {
  %c = uitofp <8 x i8> %small to <8 x float>
  %negated = fneg <8 x float> %c
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.fp8.fp8.v8f32.v2i32(<2 x i32> zeroinitializer, <2 x i32> zeroinitializer, <8 x float> %negated)
  ret <8 x float> %d
}

declare <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.fp8.fp8.v8f32.v2i32(<2 x i32>, <2 x i32>, <8 x float>)
