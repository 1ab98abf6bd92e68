; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --llc-arg=-global-isel --arg=0=u32:0 --arg=1=u32:0x0,0x1,0x2,0x5
; source: https://github.com/llvm/llvm-project/pull/124298
; bad llc: 15 16 19 22
; good llc:
; expected: 0x1,0x2,0x3,0x6
; wrong: 0x6,0x6,0x6,0x6
; evidence: v_readfirstlane_b32 s4, v3 in the loop; v_mov_b32 v1, s4 after s_or_b64 exec, exec, s[2:3]: the copy to a
; VGPR is made after the loop, so every lane gets the trip count of the slowest lane.
;
; A value that is uniform inside a loop is read after the loop, which lanes leave at different
; times. GlobalISel reads its SGPR there, so every lane sees the last iteration of the wave.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %x.ptr, align 4
  %limit = and i32 %x, 7
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i32 %i, 1
  %trips = call i32 @llvm.amdgcn.readfirstlane(i32 %i.next)
  %again = icmp ult i32 %i, %limit
  br i1 %again, label %loop, label %exit

exit:
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %trips, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.readfirstlane(i32)
