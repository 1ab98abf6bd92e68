; wavediff-case v1: --arg=a=u16:0x0001,0x83ff,0x3c00 --arg=b=2.0 --arg=c=0.0
; A mix instruction may flush a denormal half wherever it flushes denormal singles.
define float @unfused(half %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign" {
  %wide = fpext half %a to float
  %sum = call float @llvm.fmuladd.f32(float %wide, float %b, float %c)
  ret float %sum
}

define float @unfused_all_flushed(half %a, float %b, float %c) "denormal-fp-math"="preserve-sign" {
  %wide = fpext half %a to float
  %sum = call float @llvm.fmuladd.f32(float %wide, float %b, float %c)
  ret float %sum
}

define float @fused(half %a, float %b, float %c) "target-cpu"="gfx90a" "denormal-fp-math-f32"="preserve-sign" {
  %wide = fpext half %a to float
  %sum = call float @llvm.fma.f32(float %wide, float %b, float %c)
  ret float %sum
}

define float @fused_all_flushed(half %a, float %b, float %c) "target-cpu"="gfx90a" "denormal-fp-math"="preserve-sign" {
  %wide = fpext half %a to float
  %sum = call float @llvm.fma.f32(float %wide, float %b, float %c)
  ret float %sum
}
