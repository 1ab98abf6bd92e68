; wavediff-case v1: --function=k --mcpu=gfx906 -O2 --arg=0=u32:0 --arg=1=u32:0x4030201,0x40302010,0xd0b0705,0x1d171311,0x3e8,0xdeadbeef,0x1234567,0x89abcdef,0xbadf00d,0x0
; source: https://github.com/llvm/llvm-project/pull/115224
; bad llc: 19
; good llc: 15 16 22
; expected: 0x69b,0x8ff0
; wrong: 0x899,0x89cb
; evidence: s_mov_b32 s4, 0xc06010c; v_perm_b32 v2, v2, v2, s4 feeding v_dot4_u32_u8: selector 01 reads the high dword
; of a, so byte 5 is multiplied where the IR uses byte 1.
;
; The v_dot4 combine fetches a byte of one factor from the dword index that belongs to the other factor.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [5 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i64, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [5 x i32], ptr addrspace(1) %in, i64 %lane, i64 2
  %b = load i64, ptr addrspace(1) %b.ptr, align 4
  %c.ptr = getelementptr [5 x i32], ptr addrspace(1) %in, i64 %lane, i64 4
  %c = load i32, ptr addrspace(1) %c.ptr, align 4
  %a.s0 = lshr i64 %a, 16
  %a.b0 = trunc i64 %a.s0 to i8
  %a0 = zext i8 %a.b0 to i32
  %a.s1 = lshr i64 %a, 8
  %a.b1 = trunc i64 %a.s1 to i8
  %a1 = zext i8 %a.b1 to i32
  %a.s2 = lshr i64 %a, 48
  %a.b2 = trunc i64 %a.s2 to i8
  %a2 = zext i8 %a.b2 to i32
  %b.s0 = lshr i64 %b, 16
  %b.b0 = trunc i64 %b.s0 to i8
  %b0 = zext i8 %b.b0 to i32
  %b.s1 = lshr i64 %b, 32
  %b.b1 = trunc i64 %b.s1 to i8
  %b1 = zext i8 %b.b1 to i32
  %b.s2 = lshr i64 %b, 24
  %b.b2 = trunc i64 %b.s2 to i8
  %b2 = zext i8 %b.b2 to i32
  %p0 = mul i32 %a0, %b0
  %p1 = mul i32 %a1, %b1
  %p2 = mul i32 %a2, %b2
  %s0 = add i32 %c, %p0
  %s1 = add i32 %s0, %p1
  %r = add i32 %s1, %p2
  %dst = getelementptr i32, ptr addrspace(1) %out, i64 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}
