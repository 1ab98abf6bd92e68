; wavediff-case v1: --function=f --mcpu=gfx700
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/82399
; llc-22 -O2, gfx600 and gfx700. Every bfloat result is the top half of a float, cut off with a mask or a shift. The
; LangRef rounds to nearest.
define i16 @f(float %x) {
  %narrow = fptrunc float %x to bfloat
  %bits = bitcast bfloat %narrow to i16
  ret i16 %bits
}
