; wavediff-case v1: --mcpu=gfx90a
; Each sum may be fused with a product that it does not name.
define float @reciprocal(float %x, float %y) {
  %third = fdiv arcp contract float %x, 3.0
  %sum = fadd contract float %third, %y
  ret float %sum
}

define float @negated(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %negated = fsub contract float -0.0, %product
  %sum = fadd contract float %negated, %c
  ret float %sum
}

define float @from_callee(float %a, float %b, float %c) {
  %product = call float @multiply(float %a, float %b)
  %sum = fadd contract float %product, %c
  ret float %sum
}

define float @into_callee(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = call float @add(float %product, float %c)
  ret float %sum
}

define float @multiply(float %a, float %b) alwaysinline {
  %product = fmul contract float %a, %b
  ret float %product
}

define float @add(float %a, float %b) alwaysinline {
  %sum = fadd contract float %a, %b
  ret float %sum
}
