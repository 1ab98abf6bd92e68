; wavediff-case v1: --function=f --arg=a=u32:0xc1d1fed0 --arg=b=u32:0x403589fa
; The factor folds to 1.0 and its product to %product, which `contract` then lets a compiler fuse with the subtraction.
define float @f(float %a, float %b) {
  %product = fmul contract float %a, %b
  %one = call float @llvm.fabs.f32(float -1.0)
  %same = fmul float %product, %one
  %r = fsub contract float %same, %a
  ret float %r
}
