; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: si-fold-operands
; report: https://github.com/llvm/llvm-project/pull/189655
; llc-16 -global-isel, gfx900. The low word of the result must be all ones. `si-fold-operands` makes the `or` a
; `v_mov_b32` of the other operand.
define i64 @f(i64 %x) {
  %r = or i64 %x, u0x00ffff00ffffffff
  ret i64 %r
}
