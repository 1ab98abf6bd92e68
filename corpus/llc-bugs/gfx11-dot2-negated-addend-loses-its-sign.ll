; wavediff-case v1: --function=f --mcpu=gfx1201 --arg=a=u32:0x3c003c00 --arg=b=u32:0x40004000 --arg=c=u32:0xc1000000
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/179224
; llc-22 -O2, from gfx11 on. A negated addend gets both `neg_lo` and `neg_hi`, but on that operand `neg_hi` takes the
; absolute value, as was measured for AMD's rocjitsu on gfx1100 and gfx1201. 4.0 - -8.0 must be 12.0, and is -4.0.
define float @f(<2 x half> %a, <2 x half> %b, float %c) {
  %negated = fneg float %c
  %sum = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float %negated, i1 false)
  ret float %sum
}

declare float @llvm.amdgcn.fdot2(<2 x half>, <2 x half>, float, i1)
