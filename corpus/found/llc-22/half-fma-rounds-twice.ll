; wavediff-case v1: --function=f --mcpu=gfx700 --arg=a=-155.375 --arg=b=-12.0 --arg=c=0.00006103515625
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/issues/98389
; llc-22, gfx600 and gfx700. A half `fma` is `v_fma_f32` and then `v_cvt_f16_f32`. The first rounds 1864.5 + 2^-14 to
; 1864.5, and the second rounds that tie to 1864. The LangRef rounds once, which gives 1865.
declare half @llvm.fma.f16(half, half, half)

define amdgpu_kernel void @f(ptr addrspace(1) %out, half %a, half %b, half %c) {
  %r = call half @llvm.fma.f16(half %a, half %b, half %c)
  store half %r, ptr addrspace(1) %out
  ret void
}
