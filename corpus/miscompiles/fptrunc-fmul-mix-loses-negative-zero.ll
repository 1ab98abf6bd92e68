; wavediff-case v1: --function=k --mcpu=gfx906 -O2 --arg=0=u32:0 --arg=1=u32:0xf0000000,0x0,0x30000000,0xe0000000,0x0,0x90000000,0x0,0x20000000
; source: https://github.com/llvm/llvm-project/pull/214544
; bad llc: 19 22
; good llc: 15 16
; expected: 0x8000,0xc600,0x8000,0x0
; wrong: 0x0,0xc600,0x0,0x0
; evidence: v_fma_mixlo_f16 v1, v1, v2, 0: the addend is +0.0, and -0.0 + +0.0 is +0.0; only -0.0 leaves every product
; unchanged.
;
; fptrunc(fmul a, b) becomes a mixed-precision fma with a +0.0 addend, which turns a
; product of -0.0 into +0.0. (The factors are small integers, so nothing else can differ.)
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %even = shl i32 %lane, 1
  %odd = or i32 %even, 1
  %wa.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %even
  %wa = load i32, ptr addrspace(1) %wa.ptr, align 4
  %wb.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %odd
  %wb = load i32, ptr addrspace(1) %wb.ptr, align 4
  %ia = ashr i32 %wa, 28
  %ib = ashr i32 %wb, 28
  %a = sitofp i32 %ia to float
  %b = sitofp i32 %ib to float
  %prod = fmul float %a, %b
  %h = fptrunc float %prod to half
  %bits = bitcast half %h to i16
  %r = zext i16 %bits to i32
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
