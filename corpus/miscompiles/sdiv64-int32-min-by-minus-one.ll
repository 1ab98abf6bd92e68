; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x80000000,0xffffffff,0x80000000,0x1,0x3e8,0xfffffff9
; source: https://github.com/llvm/llvm-project/pull/204469
; bad llc: 19 22
; good llc:
; expected: 0x80000000,0x0,0x80000000,0xffffffff,0xffffff72,0xffffffff
; wrong: 0x80000000,0xffffffff,0x80000000,0xffffffff,0xffffff72,0xffffffff
; evidence: v_sub_u32_e32 v0, v1, v0; v_ashrrev_i32_e32 v1, 31, v0: the 32-bit quotient 0x80000000 is sign-extended
; although the true quotient is +2^31. llc 14 to 16 are in neither list: they are also wrong here, but through the
; fault of srem64-float-path-too-wide, and give 0x7fffffff, 0 for the first lane.
;
; A 64-bit signed division of sign-extended 32-bit values is narrowed to 32 bits,
; so -2147483648 / -1 comes out as -2147483648 instead of +2147483648.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i32, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 1
  %b = load i32, ptr addrspace(1) %b.ptr, align 4
  %n = sext i32 %a to i64
  %zero = icmp eq i32 %b, 0
  %safe = select i1 %zero, i32 1, i32 %b
  %d = sext i32 %safe to i64
  %r = sdiv i64 %n, %d
  %dst = getelementptr i64, ptr addrspace(1) %out, i64 %lane
  store i64 %r, ptr addrspace(1) %dst, align 4
  ret void
}
