; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: regbankselect
; report: https://github.com/llvm/llvm-project/pull/112862
; llc-22 -global-isel, gfx900. A PHI of uniform values at the join of a divergent branch gets an SGPR. The `s_mov_b32`
; of the arm ignores EXEC, so every lane gets that arm's value.
define i32 @f(i32 %x) {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %arm, label %join
arm:
  br label %join
join:
  %r = phi i32 [ -16, %entry ], [ 0, %arm ]
  ret i32 %r
}
