; wavediff-case v1: --function=f -O0 --arg=ways=6
; pass: fix-irreducible
; report: none found
; related: https://github.com/llvm/llvm-project/pull/206057
; llc-22 -O0, gfx900. %latch branches to both entries of an irreducible cycle. `fix-irreducible` sends one edge through its
; guard, but moves the PHIs of both entries there. On the other edge %n is stale, 5 and not 7, and the module still verifies.
define i32 @f(i32 %ways) {
entry:
  %starts_at_a = icmp eq i32 %ways, 1
  %goes_to_a = icmp ugt i32 %ways, 1
  %leaves = icmp ugt i32 %ways, 2
  br i1 %starts_at_a, label %a, label %b
a:
  %n = phi i32 [ 5, %entry ], [ 7, %latch ]
  br i1 %leaves, label %exit, label %b
b:
  br label %latch
latch:
  br i1 %goes_to_a, label %a, label %b
exit:
  ret i32 %n
}
