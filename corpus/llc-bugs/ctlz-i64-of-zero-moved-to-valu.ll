; wavediff-case v1: --function=k --mcpu=gfx600 --arg=1=u32:0
; pass: si-fix-sgpr-copies (not certain)
; report: https://github.com/llvm/llvm-project/pull/216707
; llc-22 -O2, gfx600 to gfx803. A uniform 64-bit count that moves to the VALU becomes min(ffbh(low) + 32, ffbh(high), 64).
; The add must saturate, and llc gives it no clamp: for 0, ffbh is -1 and the result is 31, not 64.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %x = load i64, ptr addrspace(1) %in, align 1
  %count = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  store i64 %count, ptr addrspace(1) %out
  ret void
}
