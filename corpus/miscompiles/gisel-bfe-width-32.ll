; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --llc-arg=-global-isel --arg=0=u32:0 --arg=1=u32:0x89abcdef,0x1234567,0x20,0x0
; source: https://github.com/llvm/llvm-project/pull/215457
; bad llc: 15 16 19 22
; good llc:
; expected: 0x3c4d5e6f,0x0,0x1,0x0
; wrong: 0x0,0x0,0x0,0x0
; evidence: v_bfe_u32 v0, v0, 0, 32: only the low 5 bits of the width are read, so the width is 0 and the result is
; always 0. llc 14 gives the same wrong words when -opaque-pointers is added.
;
; GlobalISel extracts a 32-bit field of a 64-bit value with v_bfe_u32 of width 32,
; but the instruction reads its width modulo 32 and so yields zero.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i64, ptr addrspace(1) %a.ptr, align 4
  %s = lshr i64 %a, 5
  %r = and i64 %s, 4294967295
  %dst = getelementptr i64, ptr addrspace(1) %out, i64 %lane
  store i64 %r, ptr addrspace(1) %dst, align 4
  ret void
}
