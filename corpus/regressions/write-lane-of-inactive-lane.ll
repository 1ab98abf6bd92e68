; wavediff-case v1: --arg=in=u32:1,0 -O0
; Lane 0 skips the branch, so writing to that lane inside it must not touch the value that it carries around.
define amdgpu_kernel void @write_inactive_lane(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %from
  %inside = icmp eq i32 %x, 0
  br i1 %inside, label %write, label %done

write:
  %written = call i32 @llvm.amdgcn.writelane.i32(i32 7, i32 0, i32 9)
  br label %done

done:
  %result = phi i32 [ 1, %entry ], [ %written, %write ]
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}
