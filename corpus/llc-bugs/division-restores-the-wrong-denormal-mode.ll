; wavediff-case v1: --function=f --arg=x=u32:0x00800000 --arg=y=4.0
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/66346
; llc-22 -O2. This mode flushes operands and keeps results, which is 2 in the MODE register. After the Newton steps llc
; writes 0 there, so the denormal quotient is flushed, and so is every later result.
define float @f(float %x, float %y) "denormal-fp-math-f32"="ieee,preserve-sign" {
  %quotient = fdiv float %x, %y
  ret float %quotient
}
