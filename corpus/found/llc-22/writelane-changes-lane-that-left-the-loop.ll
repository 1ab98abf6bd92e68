; wavediff-case v1: --function=f --grid=8 --block=8
; pass: opt-phis
; report: none found
; llc-22, gfx900. Lane 2 leaves the loop with 2 in %r. `v_writelane_b32` ignores EXEC and writes to the same register on
; the iterations that other lanes go on to, so lane 2 stores 7.
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.writelane(i32, i32, i32)

define amdgpu_kernel void @f(ptr addrspace(1) %out) convergent {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = call i32 @llvm.amdgcn.writelane(i32 %count, i32 2, i32 100)
  %next = add i32 %count, 1
  %again = icmp sle i32 %next, %id
  br i1 %again, label %loop, label %exit
exit:
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %own
  ret void
}
