; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; llc-22 folds 0.0 - x into a negation modifier without nsz, which gives -0.0 for x = +0.0.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x, float %y) {
  %difference = fsub float 0.0, %x
  %r = fmul float %y, %difference
  ret float %r
}
