; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x8000,0x0,0x1234c3ff,0x1010101,0x7f00,0x5
; source: https://github.com/llvm/llvm-project/pull/198491
; bad llc: 15 16 19 22
; good llc:
; expected: 0xff80,0x101fec2,0x7a
; wrong: 0xffffff80,0xfefefec2,0x7a
; evidence: v_xor_b32_sdwa v1, sext(v1), v2 src0_sel:BYTE_1: sext fills bits 8..31 with the sign, while the IR has the
; sign only in bits 8..15 and zeros above. llc 14 gives the same wrong words when -opaque-pointers is added.
;
; A 16-bit arithmetic shift by 8 that is then zero-extended becomes an SDWA sext(BYTE_1) operand,
; which fills bits 16..31 with the sign instead of with zeros.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %a.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 0
  %a = load i32, ptr addrspace(1) %a.ptr, align 4
  %b.ptr = getelementptr [2 x i32], ptr addrspace(1) %in, i64 %lane, i64 1
  %b = load i32, ptr addrspace(1) %b.ptr, align 4
  %h = trunc i32 %a to i16
  %s = ashr i16 %h, 8
  %z = zext i16 %s to i32
  %r = xor i32 %z, %b
  %dst = getelementptr i32, ptr addrspace(1) %out, i64 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}
