; wavediff-case v1: --function=k --llc-arg=-amdgpu-s-branch-bits=5
; pass: branch-relaxation
; llc-22 keeps a pair of SGPRs for long branches and moves it down onto s[30:31], which nothing saves, so the return
; jumps back into the loop. The flag only makes a short loop need a long branch.
; source: https://github.com/llvm/llvm-project/issues/224205
target triple = "amdgcn-amd-amdhsa"

; Uniform values fill the SGPRs below the return address, and are live across a loop.
define i32 @k(i32 %x, i32 inreg %seed) {
entry:
  %u0 = mul i32 %seed, %seed
  br label %loop

loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p0 = phi i32 [ %u0, %entry ], [ %q0, %loop ]
  %p1 = phi i32 [ 2, %entry ], [ %q1, %loop ]
  %p2 = phi i32 [ 3, %entry ], [ %q2, %loop ]
  %p3 = phi i32 [ 4, %entry ], [ %q3, %loop ]
  %p4 = phi i32 [ 5, %entry ], [ %q4, %loop ]
  %p5 = phi i32 [ 6, %entry ], [ %q5, %loop ]
  %p6 = phi i32 [ 7, %entry ], [ %q6, %loop ]
  %p7 = phi i32 [ 8, %entry ], [ %q7, %loop ]
  %p8 = phi i32 [ 9, %entry ], [ %q8, %loop ]
  %p9 = phi i32 [ 10, %entry ], [ %q9, %loop ]
  %p10 = phi i32 [ 11, %entry ], [ %q10, %loop ]
  %p11 = phi i32 [ 12, %entry ], [ %q11, %loop ]
  %p12 = phi i32 [ 13, %entry ], [ %q12, %loop ]
  %p13 = phi i32 [ 14, %entry ], [ %q13, %loop ]
  %p14 = phi i32 [ 15, %entry ], [ %q14, %loop ]
  %p15 = phi i32 [ 16, %entry ], [ %q15, %loop ]
  %p16 = phi i32 [ 17, %entry ], [ %q16, %loop ]
  %p17 = phi i32 [ 18, %entry ], [ %q17, %loop ]
  %p18 = phi i32 [ 19, %entry ], [ %q18, %loop ]
  %p19 = phi i32 [ 20, %entry ], [ %q19, %loop ]
  %p20 = phi i32 [ 21, %entry ], [ %q20, %loop ]
  %p21 = phi i32 [ 22, %entry ], [ %q21, %loop ]
  %q0 = add i32 %p0, %p1
  %q1 = mul i32 %p1, %p2
  %q2 = add i32 %p2, %p3
  %q3 = mul i32 %p3, %p4
  %q4 = add i32 %p4, %p5
  %q5 = mul i32 %p5, %p6
  %q6 = add i32 %p6, %p7
  %q7 = mul i32 %p7, %p8
  %q8 = add i32 %p8, %p9
  %q9 = mul i32 %p9, %p10
  %q10 = add i32 %p10, %p11
  %q11 = mul i32 %p11, %p12
  %q12 = add i32 %p12, %p13
  %q13 = mul i32 %p13, %p14
  %q14 = add i32 %p14, %p15
  %q15 = mul i32 %p15, %p16
  %q16 = add i32 %p16, %p17
  %q17 = mul i32 %p17, %p18
  %q18 = add i32 %p18, %p19
  %q19 = mul i32 %p19, %p20
  %q20 = add i32 %p20, %p21
  %q21 = mul i32 %p21, %p0
  %next = add i32 %n, 1
  %few = and i32 %seed, 3
  %more = icmp ule i32 %next, %few
  br i1 %more, label %loop, label %done

done:
  %r = xor i32 %x, %q0
  ret i32 %r
}
