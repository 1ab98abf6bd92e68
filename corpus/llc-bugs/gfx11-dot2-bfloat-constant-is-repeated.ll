; wavediff-case v1: --function=f --mcpu=gfx1201 --arg=a=u32:0x40403f80
; pass: si-fold-operands
; report: none found
; related: https://github.com/llvm/llvm-project/issues/94116
; llc-22 -O2, from gfx11 on. The factor <2.0, 0.0> becomes the inline constant 2.0, which `v_dot2_f32_bf16` reads in both
; halves: see "Inline Constants with Packed Math" in the RDNA3 and RDNA4 manuals. <1.0, 3.0> must give 2.0, and gives 8.0.
define float @f(<2 x bfloat> %a) {
  %sum = call float @llvm.amdgcn.fdot2.f32.bf16(<2 x bfloat> %a, <2 x bfloat> <bfloat 2.0, bfloat 0.0>, float 0.0, i1 false)
  ret float %sum
}

declare float @llvm.amdgcn.fdot2.f32.bf16(<2 x bfloat>, <2 x bfloat>, float, i1)
