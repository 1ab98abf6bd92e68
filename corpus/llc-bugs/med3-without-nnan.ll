; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; llc-22 selects v_med3_f32 although %x may be NaN: the IR then gives %y, the instruction the lesser of %y and %z.
; By the LangRef `minnum` drops a quiet NaN. By AMD's manuals `v_med3` with a NaN is `v_min3`.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %a, i32 %b, i32 %c) {
  %x = fmul float %a, 3.0
  %y = sitofp i32 %b to float
  %z = sitofp i32 %c to float
  %low = call float @llvm.minnum.f32(float %x, float %y)
  %high = call float @llvm.maxnum.f32(float %x, float %y)
  %capped = call float @llvm.minnum.f32(float %high, float %z)
  %r = call float @llvm.maxnum.f32(float %low, float %capped)
  ret float %r
}
