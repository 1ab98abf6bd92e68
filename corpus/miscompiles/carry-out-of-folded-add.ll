; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0xfffffff0,0x20,0x1,0x2,0x80000000,0x80000005,0xffffffff,0x1,0xfffffffe,0x1,0x80000000,0x80000000
; source: https://github.com/llvm/llvm-project/pull/204362
; bad llc: 15 16 19 22
; good llc:
; expected: 0x10,0x0,0x6,0x0,0x0,0x1
; wrong: 0x10,0x1,0x6,0x1,0x0,0x1
; evidence: v_addc_co_u32_e32 v1, vcc, v1, v2, vcc; v_cndmask_b32_e64 v2, 0, 1, vcc: vcc is the carry of a + b + cin,
; while the IR asks for the carry of ((a + b) mod 2^32) + cin. llc 14 gives the same wrong words when -opaque-pointers
; is added.
;
; (a + b) + carry is folded into one add-with-carry of a and b although its carry out is used,
; so a wrap of the plain a + b shows up as a carry.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i32, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %lane, i64 1
  %b = load i32, ptr addrspace(1) %b.ptr, align 4
  %c.ptr = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %lane, i64 2
  %c = load i32, ptr addrspace(1) %c.ptr, align 4
  %d.ptr = getelementptr [4 x i32], ptr addrspace(1) %in, i64 %lane, i64 3
  %d = load i32, ptr addrspace(1) %d.ptr, align 4
  %first = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %c, i32 %d)
  %wrapped = extractvalue { i32, i1 } %first, 1
  %cin = zext i1 %wrapped to i32
  %sum = add i32 %a, %b
  %second = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %sum, i32 %cin)
  %val = extractvalue { i32, i1 } %second, 0
  %ovf = extractvalue { i32, i1 } %second, 1
  %cout = zext i1 %ovf to i32
  %r0 = insertelement <2 x i32> zeroinitializer, i32 %val, i32 0
  %r = insertelement <2 x i32> %r0, i32 %cout, i32 1
  %dst = getelementptr <2 x i32>, ptr addrspace(1) %out, i64 %lane
  store <2 x i32> %r, ptr addrspace(1) %dst, align 4
  ret void
}
