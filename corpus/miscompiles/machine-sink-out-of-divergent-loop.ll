; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x0,0x1,0x2,0x3
; source: https://github.com/llvm/llvm-project/pull/67456
; bad llc: 15 16
; good llc: 19 22
; expected: 0x3,0xa,0x1d,0x54
; wrong: 0x51,0x52,0x53,0x54
; evidence: s_mul_i32 s4, s4, 3 in the loop; v_add_u32 v2, s4, v2 after s_or_b64 exec, exec, s[2:3]: s4 keeps changing
; after a lane has left the loop, so that lane adds the power of 3 of the slowest lane.
;
; A vector add that reads a scalar loop value is sunk out of a loop that lanes leave at different
; times. (%moved is always true; it gives %sum a use in the loop that vanishes only at selection.)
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
  %pow = phi i32 [ 1, %entry ], [ %pow.next, %loop ]
  %pow.next = mul i32 %pow, 3
  %sum = add i32 %x, %pow.next
  %i.next = add i32 %i, 1
  %moved = icmp ne i32 %sum, %x
  %more = icmp ult i32 %i, %limit
  %again = and i1 %moved, %more
  br i1 %again, label %loop, label %exit

exit:
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
