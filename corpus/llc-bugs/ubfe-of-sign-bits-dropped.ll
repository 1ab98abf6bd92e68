; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/216310
; llc-22 -O2, seen on gfx950. An unsigned field extract at offset 0 is dropped when its operand has enough sign bits,
; which is right only for the signed extract. Only the `v_ashrrev_i32` is left: f(-1) must be 255 and is -1.
define i32 @f(i32 %a) {
  %top = ashr i32 %a, 24
  %field = call i32 @llvm.amdgcn.ubfe.i32(i32 %top, i32 0, i32 8)
  ret i32 %field
}
