; wavediff-case v1: --function=f --function=k
; pass: prologepilog
; report: none found
; related: https://github.com/llvm/llvm-project/pull/69923
; llc-22 -O2, any chip. `v_writelane_b32` ignores EXEC, and @f neither saves nor restores the register. AMDGPUUsage says
; that a function preserves the lanes of all VGPRs that are inactive at the call, and llc-16's code does. In @k, lane 3
; never makes the call, and stores 9 in place of 1.
define i32 @f(i32 %old) noinline convergent {
  %new = call i32 @llvm.amdgcn.writelane.i32(i32 9, i32 3, i32 %old)
  ret i32 %new
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %skips = icmp eq i32 %lane, 3
  br i1 %skips, label %done, label %call

call:
  %new = call i32 @f(i32 5)
  br label %done

done:
  %result = phi i32 [ 1, %entry ], [ %new, %call ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}
