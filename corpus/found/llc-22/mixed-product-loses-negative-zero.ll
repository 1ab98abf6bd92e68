; wavediff-case v1: --function=f --mcpu=gfx950 --arg=x=-2.0
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/214544
; llc-22, gfx950. The product becomes `v_fma_mixlo_f16` with an addend of +0.0, which turns -0.0 into 0.0.
define half @f(half %x) {
  %wide = fpext half %x to float
  %product = fmul float %wide, 0.0
  %r = fptrunc float %product to half
  ret half %r
}
