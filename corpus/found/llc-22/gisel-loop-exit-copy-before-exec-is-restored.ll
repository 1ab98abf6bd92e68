; wavediff-case v1: --function=f --mcpu=gfx900 -O0 --llc-arg=-global-isel --grid=1 --block=1
; pass: phi-node-elimination
; report: none found
; llc-22 -O0 -global-isel, gfx900. At the loop's exit, %kept is copied from one spill slot to another before
; `s_or_b64 exec` brings the lanes back. EXEC is 0 then, so nothing is copied, and the result is unwritten scratch.
define i32 @f(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  br label %loop

loop:
  %kept = phi i32 [ 7, %entry ], [ 1, %latch ]
  %first = load i32, ptr addrspace(1) %in
  br i1 true, label %exit, label %latch

latch:
  %second = load i32, ptr addrspace(1) %in
  %again = icmp sle i32 %second, 0
  br i1 %again, label %loop, label %exit

exit:
  %early = phi i1 [ true, %loop ], [ false, %latch ]
  %chosen = select i1 %early, i32 %first, i32 0
  store i32 %chosen, ptr addrspace(1) %out
  ret i32 %kept
}
