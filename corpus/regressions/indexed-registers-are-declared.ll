; wavediff-case v1: --mcpu=gfx942
; Only the index reaches the vector's last registers, and the descriptor must still count them.
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %fill

fill:
  %index = phi i32 [ 0, %entry ], [ %next, %fill ]
  %partial = phi <16 x i32> [ poison, %entry ], [ %vector, %fill ]
  %next = add i32 %index, 1
  %vector = insertelement <16 x i32> %partial, i32 %lane, i32 %index
  %more = icmp ult i32 %next, 16
  br i1 %more, label %fill, label %read

read:
  %back = and i32 %n, 1
  %late = sub i32 15, %back
  %element = extractelement <16 x i32> %vector, i32 %late
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %element, ptr addrspace(1) %to
  ret void
}
