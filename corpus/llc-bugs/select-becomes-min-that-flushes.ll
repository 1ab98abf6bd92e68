; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/issues/93414
; llc-22 -O2, gfx900. The select becomes `v_max_f32 x, x` and `v_min_f32`, which flush a denormal in this mode. The mode
; covers floating-point operations, and a select is none: it must give the bits of %x, and gives 0.0.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %less = fcmp olt float %x, 0.75
  %r = select i1 %less, float %x, float 0.75
  ret float %r
}
