; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; select(x == 0, -1, ctlz(x)) on i8 or i16 becomes a bare v_ffbh_u32 of the zero-extended value. That instruction
; counts from bit 31, so the result is 24 (or 16) too large. llc-22, gfx900, -O2.
define i8 @f(i8 zeroext %x) {
  %count = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %zero = icmp eq i8 %x, 0
  %result = select i1 %zero, i8 -1, i8 %count
  ret i8 %result
}
declare i8 @llvm.ctlz.i8(i8, i1)
