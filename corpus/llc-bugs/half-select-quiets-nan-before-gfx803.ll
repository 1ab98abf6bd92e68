; wavediff-case v1: --function=f --mcpu=gfx700 --arg=0=31745 --arg=2=1
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/177419
; llc-22 -O2 -mcpu=gfx600 or gfx700. A half that is only moved goes through `v_cvt_f32_f16` and `v_cvt_f16_f32`, which quiet
; a signalling NaN (0x7c01 becomes 0x7e01); the LangRef keeps the bits.
define i16 @f(i16 %x, i16 %y, i1 %first) {
  %a = bitcast i16 %x to half
  %b = bitcast i16 %y to half
  %sum = fadd half %b, %b
  %chosen = select i1 %first, half %a, half %sum
  %bits = bitcast half %chosen to i16
  ret i16 %bits
}
