; wavediff-case v1: --function=k --mcpu=gfx906 -O2 --arg=0=u32:0 --arg=1=u32:0x30207,0x60509,0xff,0x11c0ffee,0x22fedcba,0x12345678
; source: https://github.com/llvm/llvm-project/pull/198412
; bad llc: 19 22
; good llc: 15 16
; expected: 0xdc,0x12369438
; wrong: 0x15a,0x12369d08
; evidence: v_dot4_u32_u8 v1, v1, v2, v3 with no xor left: it computes p0 + p1 + p2 + c, while the IR computes (p0 ^
; c) + p1 + p2.
;
; The v_dot4 combine follows a chain of byte products through an xor as if it were an add.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i32, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %lane, i64 1
  %b = load i32, ptr addrspace(1) %b.ptr, align 4
  %c.ptr = getelementptr [3 x i32], ptr addrspace(1) %in, i64 %lane, i64 2
  %c = load i32, ptr addrspace(1) %c.ptr, align 4
  %a.b0 = trunc i32 %a to i8
  %a0 = zext i8 %a.b0 to i32
  %a.s1 = lshr i32 %a, 8
  %a.b1 = trunc i32 %a.s1 to i8
  %a1 = zext i8 %a.b1 to i32
  %a.s2 = lshr i32 %a, 16
  %a.b2 = trunc i32 %a.s2 to i8
  %a2 = zext i8 %a.b2 to i32
  %b.b0 = trunc i32 %b to i8
  %b0 = zext i8 %b.b0 to i32
  %b.s1 = lshr i32 %b, 8
  %b.b1 = trunc i32 %b.s1 to i8
  %b1 = zext i8 %b.b1 to i32
  %b.s2 = lshr i32 %b, 16
  %b.b2 = trunc i32 %b.s2 to i8
  %b2 = zext i8 %b.b2 to i32
  %p0 = mul i32 %a0, %b0
  %p1 = mul i32 %a1, %b1
  %p2 = mul i32 %a2, %b2
  %x = xor i32 %p0, %c
  %s = add i32 %x, %p1
  %r = add i32 %s, %p2
  %dst = getelementptr i32, ptr addrspace(1) %out, i64 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}
