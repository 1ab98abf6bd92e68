; wavediff-case v1: --function=f -O0
; pass: prologepilog
; report: none found
; llc-22 -O0, gfx900. To spill a whole-wave register to a far slot while SCC is live, llc sets EXEC to -1 and moves the
; offset into v0. That overwrites the lanes of v0 that were inactive at the call, which AMDGPUUsage says are preserved.
define i32 @f(i32 %x) {
entry:
  %far = alloca [2048 x i32], addrspace(5)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr addrspace(5) %far, i32 %i
  store volatile i32 5, ptr addrspace(5) %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done

done:
  ret i32 %x
}
