; wavediff-case v1: --function=f --mcpu=gfx700
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, gfx600 and gfx700. In this mode `canonicalize` must flush a denormal. llc only converts to float and back,
; and by CLRX's ISA documents these chips' `v_cvt_f32_f16` and `v_cvt_f16_f32` keep denormals whatever the mode.
define i16 @f(i16 %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %value = bitcast i16 %x to half
  %canonical = call half @llvm.canonicalize.f16(half %value)
  %bits = bitcast half %canonical to i16
  ret i16 %bits
}
