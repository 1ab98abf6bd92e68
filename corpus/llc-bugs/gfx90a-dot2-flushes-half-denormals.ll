; wavediff-case v1: --function=f --mcpu=gfx90a --arg=a=u32:0x00000200 --arg=b=u32:0x00006400
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/205101
; llc-22 -O2, gfx90a. Two `contract` multiply-adds of extended halves become `v_dot2c_f32_f16`, which on this chip flushes
; denormal halves whatever the mode. The function keeps denormals, so 2^-15 * 1024 must be 0.03125, and is 0.
define float @f(<2 x half> %a, <2 x half> %b) {
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %x0 = fpext half %a0 to float
  %x1 = fpext half %a1 to float
  %y0 = fpext half %b0 to float
  %y1 = fpext half %b1 to float
  %first = call contract float @llvm.fma.f32(float %x0, float %y0, float 0.0)
  %sum = call contract float @llvm.fma.f32(float %x1, float %y1, float %first)
  ret float %sum
}
