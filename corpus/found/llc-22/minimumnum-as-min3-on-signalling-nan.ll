; wavediff-case v1: --function=f --mcpu=gfx900 --arg=bits=0x7f800001
; pass: amdgpu-isel
; report: none found
; llc-22, gfx900. Two `minimumnum` become one `v_min3_f32` of an operand that is not quieted. In IEEE mode the first
; minimum of a signalling NaN is a NaN, so the result is 3. The LangRef gives the number even then: 0.
define float @f(i32 %bits) {
  %x = bitcast i32 %bits to float
  %first = call float @llvm.minimumnum.f32(float %x, float 0.0)
  %r = call float @llvm.minimumnum.f32(float %first, float 3.0)
  ret float %r
}
