; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/219515
; llc-22 selects v_fract_f32, which gives NaN for an infinity, where minnum drops the NaN and gives its constant.
target triple = "amdgcn-amd-amdhsa"

define float @f(float nofpclass(nan) %x) {
  %whole = call float @llvm.floor.f32(float %x)
  %rest = fsub float %x, %whole
  %r = call float @llvm.minnum.f32(float %rest, float 0x3FEFFFFFE0000000)
  ret float %r
}
