; wavediff-case v1: --function=k --mcpu=gfx900 -O0 --arg=0=u32:0 --arg=1=u32:0x80000000,0x2,0xf0000000,0xe,0x64000,0x5
; source: https://github.com/llvm/llvm-project/pull/196418
; bad llc: 15 16 19 22
; good llc:
; expected: 0x3ffe0000,0xffff000,0xe
; wrong: 0x60000,0x7f000,0xe
; evidence: v_cvt_f32_u32, v_rcp_f32, v_mul_f32, v_trunc_f32, v_cvt_u32_f32, then v_and_b32 with 0x7ffff: the quotient
; of a dividend near 2^32 is computed in single precision and cut to 19 bits. llc 14 gives the same wrong words when
; -opaque-pointers is added.
;
; At -O0 an unsigned division is sent down the 24-bit float path because its operands have many sign bits,
; although a dividend with leading ones is a huge unsigned number.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i32, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 1
  %b = load i32, ptr addrspace(1) %b.ptr, align 4
  %n = ashr i32 %a, 12
  %m = and i32 %b, 255
  %d = add i32 %m, 2
  %r = udiv i32 %n, %d
  %dst = getelementptr i32, ptr addrspace(1) %out, i64 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}
