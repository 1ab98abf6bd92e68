; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x0,0x1,0x3e8,0x7
; source: https://github.com/llvm/llvm-project/pull/193142
; bad llc: 22
; good llc:
; expected: 0xc0,0xc1,0x4a8,0xc7
; wrong: 0x3,0x4,0x3eb,0xa
; evidence: v_add_u32 v1, 3, v1: the reduction is gone and 3 is added, but the sum of 3 over 64 active lanes is 192.
; Versions before 22 do not know the intrinsic.
;
; The wave-wide sum of the constant 3 over 64 active lanes is 192, but the call is folded
; to its operand, as if it were a min or a max.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %x.ptr, align 4
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 3, i32 0)
  %r = add i32 %x, %sum
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.wave.reduce.add.i32(i32, i32)
