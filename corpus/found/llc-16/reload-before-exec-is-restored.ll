; wavediff-case v1: --function=f -O0 --arg=x=0
; pass: regallocfast
; report: https://github.com/llvm/llvm-project/pull/69924
; llc-16 -O0, gfx900. At the join, %kept is reloaded from its spill slot before `s_or_b64 exec` brings back the lanes
; that skipped the branch. They return whatever the register held.
define { i32, i32 } @f(i32 %x, i32 %kept) {
entry:
  %odd = icmp ne i32 %x, 0
  br i1 %odd, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  %chosen = phi i32 [ 1, %then ], [ 35, %else ]
  %first = insertvalue { i32, i32 } poison, i32 %kept, 0
  %r = insertvalue { i32, i32 } %first, i32 %chosen, 1
  ret { i32, i32 } %r
}
