; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x50007,0xffffffff,0x0
; source: https://github.com/llvm/llvm-project/pull/76522
; bad llc: 15 16
; good llc: 19 22
; expected: 0x5000c,0xffff0004,0x5
; wrong: 0x6000c,0x4,0x10005
; evidence: v_pk_sub_u16 v1, v1, -5 (default op_sel_hi:[1,1]): the inline constant is the 32-bit value 0xfffffffb, so
; -1 is subtracted from the upper half, where the IR adds 0. llc 14 gives the same wrong words when -opaque-pointers
; is added.
;
; Adding the vector <5, 0> becomes a packed subtract of the inline constant -5,
; whose upper half is -1 and not 0, so the upper element is incremented.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr i32, ptr addrspace(1) %in, i64 %lane
  %a = load <2 x i16>, ptr addrspace(1) %a.ptr, align 4
  %r = add <2 x i16> %a, <i16 5, i16 0>
  %dst = getelementptr <2 x i16>, ptr addrspace(1) %out, i64 %lane
  store <2 x i16> %r, ptr addrspace(1) %dst, align 4
  ret void
}
