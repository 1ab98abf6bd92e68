; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x3b9aca00,0x0,0xee6b2800,0x4,0x64,0x4,0xb2d05e00,0x8
; source: https://github.com/llvm/llvm-project/pull/130988
; bad llc: 15 16 19
; good llc: 22
; expected: 0x3f800000,0x40400000,0x40400000,0x41000000
; wrong: 0xc2000000,0x43400000,0x40400000,0x42c00000
; evidence: v_div_fixup_f32 v3, v3, v2, v1; v_trunc_f32 v3, v3; v_fma_f32 v1, -v3, v2, v1: the quotient has only 24
; bits, so the result is off by a multiple of y and can be negative or larger than y.
;
; frem is exact, but it is expanded to x - trunc(x / y) * y with a rounded quotient,
; which is far off once x / y needs more than 24 bits. (x and y are positive integers.)
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %even = shl i32 %lane, 1
  %odd = or i32 %even, 1
  %wx.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %even
  %wx = load i32, ptr addrspace(1) %wx.ptr, align 4
  %wy.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %odd
  %wy = load i32, ptr addrspace(1) %wy.ptr, align 4
  %ix = or i32 %wx, 1
  %low = and i32 %wy, 63
  %iy = add i32 %low, 3
  %x = uitofp i32 %ix to float
  %y = uitofp i32 %iy to float
  %r = frem float %x, %y
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store float %r, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
