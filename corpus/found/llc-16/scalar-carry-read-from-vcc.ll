; wavediff-case v1: --function=f --arg=x=0
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/204502
; llc-16, gfx900. The low words of the sum are uniform and are added with `s_addc_u32`, whose carry is in SCC. The top
; words are added with `v_addc_co_u32`, which reads VCC, and nothing copies the carry there.
declare i256 @llvm.uadd.sat.i256(i256, i256)

define i256 @f(i256 %x) {
  %top = shl i256 %x, 240
  %r = call i256 @llvm.uadd.sat.i256(i256 %top, i256 -16)
  ret i256 %r
}
