; wavediff-case v1: --function=k --opt-arg=-passes=instcombine
; pass: instcombine
; source: https://github.com/llvm/llvm-project/pull/139531
; bad opt: 19
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <2 x i16>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x i16>, ptr addrspace(1) %from
  %floats = sitofp <2 x i16> %pair to <2 x float>
  %a = extractelement <2 x float> %floats, i32 0
  %b = extractelement <2 x float> %floats, i32 1
  %r = call float @llvm.amdgcn.fmed3.f32(float %a, float %b, float 0x7FF8000000000000)
  %res = getelementptr float, ptr addrspace(1) %out, i32 %lane
  store float %r, ptr addrspace(1) %res
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.amdgcn.fmed3.f32(float, float, float)
