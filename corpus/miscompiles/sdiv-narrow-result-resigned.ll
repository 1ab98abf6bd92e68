; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x80000000,0xffff0000,0x80000000,0x10000,0x3e80000,0xfff90000
; source: https://github.com/llvm/llvm-project/pull/203436
; bad llc: 15 16 19 22
; good llc:
; expected: 0x8000,0xffff8000,0xffffff72
; wrong: 0xffff8000,0xffff8000,0xffffff72
; evidence: v_bfe_i32 v1, v1, 0, 16 on the quotient: +32768 needs 17 bits and becomes -32768. llc 14 gives the same
; wrong words when -opaque-pointers is added.
;
; The quotient of two sign-extended 16-bit values is sign-extended again from the operand width,
; so -32768 / -1 comes out as -32768 instead of +32768.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i32, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 1
  %b = load i32, ptr addrspace(1) %b.ptr, align 4
  %n = ashr i32 %a, 16
  %m = ashr i32 %b, 16
  %zero = icmp eq i32 %m, 0
  %d = select i1 %zero, i32 1, i32 %m
  %r = sdiv i32 %n, %d
  %dst = getelementptr i32, ptr addrspace(1) %out, i64 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}
