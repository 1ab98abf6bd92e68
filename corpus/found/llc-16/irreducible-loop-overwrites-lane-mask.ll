; wavediff-case v1: --function=f --grid=2 --block=2
; pass: si-i1-copies
; report: none found
; llc-16, gfx900. The cycle becomes two nested loops. The inner one copies the mask of %direct with `s_mov_b64`, for
; all lanes and not only the active ones. Lane 0 goes round twice and so clears the bit of lane 1, which has left that
; loop: lane 1 stores 7, not 5.
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %side, label %body
body:
  %direct = phi i1 [ true, %entry ], [ false, %side ]
  %count = phi i32 [ 0, %entry ], [ %passed, %side ]
  %r = select i1 %direct, i32 5, i32 7
  %next = add i32 %count, 1
  %done = icmp sgt i32 %next, 0
  br i1 %done, label %exit, label %side
side:
  %passed = phi i32 [ 0, %entry ], [ %next, %body ]
  br label %body
exit:
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %own
  ret void
}
