; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x7fc00000,0x3f800000,0x41480000,0x40000000,0x40400000,0x40800000,0xffc00001,0x40a00000
; source: https://github.com/llvm/llvm-project/pull/213029
; bad llc: 22
; good llc: 15 16 19
; expected: 0x41480000,0x41480000,0x40800000,0x41480000
; wrong: 0x7fc00000,0x41480000,0x40800000,0xffc00001
; evidence: v_cmp_lg_f32 vcc, s2, v3; v_cndmask_b32 v1, v3, v4, vcc: the false arm is x (v3) instead of 12.5, but the
; ordered compare is also false when x is NaN.
;
; select(fcmp one x, K), y, K must give K when x is NaN; the constant arm is replaced
; by x, so the NaN comes out instead.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %even = shl i32 %lane, 1
  %odd = or i32 %even, 1
  %x.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %even
  %x = load float, ptr addrspace(1) %x.ptr, align 4
  %y.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %odd
  %y = load float, ptr addrspace(1) %y.ptr, align 4
  %differs = fcmp one float %x, 1.250000e+01
  %r = select i1 %differs, float %y, float 1.250000e+01
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store float %r, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
