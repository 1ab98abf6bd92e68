; wavediff-case v1: --function=f --mcpu=gfx900 --llc-arg=-global-isel --arg=x=0x7fc00000
; pass: amdgpu-regbank-combiner
; report: none found
; related: https://github.com/llvm/llvm-project/pull/220604
; llc-22 -global-isel, gfx900. `minnum` of a quiet NaN and 1.0 is 1.0, so the `nnan` of `maxnum` holds and the result
; is 1.0. llc folds both into the `clamp` modifier, which makes 0.0 of a NaN.
define float @f(i32 %x) {
  %value = bitcast i32 %x to float
  %twice = fadd float %value, %value
  %below = call float @llvm.minnum.f32(float %twice, float 1.0)
  %r = call nnan float @llvm.maxnum.f32(float %below, float 0.0)
  ret float %r
}

declare float @llvm.minnum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
