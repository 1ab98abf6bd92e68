; wavediff-case v1: --function=k --mcpu=gfx950 -O2 --arg=0=u32:0 --arg=1=u32:0xf0f0f0f0,0xcccccccc,0xaaaaaaaa,0x12345678,0x9abcdef0,0xf1e2d3c
; source: https://github.com/llvm/llvm-project/pull/198556
; bad llc: 22
; good llc:
; expected: 0x12121212,0x5022104
; wrong: 0xb4b4b4b4,0x829484b8
; evidence: v_bitop3_b32 v0, v2, v0, v1 bitop3:0xc6: the table is true for four of the eight input combinations, while
; the IR (equal to (a ^ c) & ~b) is true for two.
;
; The v_bitop3_b32 matcher builds the wrong truth table when both sides of an operation use the same inner value.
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
  %any = or i32 %a, %b
  %shared = xor i32 %c, %any
  %part = and i32 %shared, %b
  %r = xor i32 %part, %shared
  %dst = getelementptr i32, ptr addrspace(1) %out, i64 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}
