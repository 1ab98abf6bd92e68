; wavediff-case v1: --function=f --arg=x=f64:-1.0,-1.0
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/203492
; llc-22 -O2, gfx900. llc skips the fptrunc and packs the doubles' high words with `v_perm_b32` and 0x5040100, which
; takes their low halves. The sign then comes from bit 47. llc-19 is right.
target triple = "amdgcn-amd-amdhsa"

define <2 x half> @f(<2 x half> %size, <2 x double> %x) {
  %sign = fptrunc <2 x double> %x to <2 x half>
  %r = call <2 x half> @llvm.copysign.v2f16(<2 x half> %size, <2 x half> %sign)
  ret <2 x half> %r
}
