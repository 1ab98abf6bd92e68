; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/issues/223089
; llc-22 merges three compares into one of v_min3_f32 without quieting: a signalling NaN hides a smaller operand.
; By AMD's manuals `v_min3` is two `v_min`s, and in IEEE mode the first gives a NaN for a signalling operand.
target triple = "amdgcn-amd-amdhsa"

define i1 @f(float %a, float %b, float %c, float %limit) {
  %x = fcmp olt float %a, %limit
  %y = fcmp olt float %b, %limit
  %z = fcmp olt float %c, %limit
  %xy = or i1 %x, %y
  %r = or i1 %xy, %z
  ret i1 %r
}
