; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: si-fold-operands
; report: https://github.com/llvm/llvm-project/pull/189655
; llc-22 -global-isel, gfx900. `si-fold-operands` turns the high word's `or` with -1 into a move, but moves the other
; operand in place of the constant: `v_mov_b32 v1, v1`. The high word must be 0xffffffff, and is that of %x.
target triple = "amdgcn-amd-amdhsa"

define i64 @f(i64 %x) {
  %r = or i64 %x, -4294967281
  ret i64 %r
}
