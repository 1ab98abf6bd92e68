; wavediff-case v1: --function=f --mcpu=gfx1100 --arg=a=u32:0x3c003c00 --arg=b=u32:0x40004000
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, from gfx11 on. The intrinsic's flag becomes the clamp bit of `v_dot2_f32_f16`, which the RDNA3 and RDNA4
; manuals list as ignored by float dot products (section 7.2.3.1). The sum 5.0 should become 1.0, and stays.
define float @f(<2 x half> %a, <2 x half> %b) {
  %sum = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %b, float 1.0, i1 true)
  ret float %sum
}

declare float @llvm.amdgcn.fdot2(<2 x half>, <2 x half>, float, i1)
