; wavediff-case v1: --function=f --mcpu=gfx600
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/177419
; llc-22 -O2 -mcpu=gfx600 or gfx700. The product stays in f32 (`v_mul_f32`, `v_sub_f32`, one `v_cvt_f16_f32`), while the IR,
; with no `contract` flag, rounds it to half first.
define void @f(ptr addrspace(1) %out, i16 %x, i16 %y, i16 %z) {
  %a = bitcast i16 %x to half
  %b = bitcast i16 %y to half
  %c = bitcast i16 %z to half
  %product = fmul half %a, %b
  %difference = fsub half %product, %c
  store half %difference, ptr addrspace(1) %out
  ret void
}
