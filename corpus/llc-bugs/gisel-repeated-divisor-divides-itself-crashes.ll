; wavediff-case v1: --llc-arg=-global-isel
; pass: amdgpu-prelegalizer-combiner
; report: none found
; related: https://github.com/llvm/llvm-project/pull/184063
; llc-22 -global-isel, any chip. To share one reciprocal among divisions by %z, the combiner rewrites each of them. It
; dies in `applyRepeatedFPDivisor` when one has %z for its dividend too.
define <3 x float> @f(float %x, float %y, float %z) {
  %a = fdiv arcp float %x, %z
  %b = fdiv arcp float %y, %z
  %c = fdiv arcp float %z, %z
  %v0 = insertelement <3 x float> poison, float %a, i32 0
  %v1 = insertelement <3 x float> %v0, float %b, i32 1
  %v2 = insertelement <3 x float> %v1, float %c, i32 2
  ret <3 x float> %v2
}
