; wavediff-case v1: --function=f --mcpu=gfx700 --arg=x=3.0
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/220519
; llc-22, gfx600 and gfx700. llc takes the selected -0.0 for the negation of the bound, which is -0.0 too, and emits
; `v_max_legacy_f32 0, -x`. For every positive %x the result is then 0.0 and not -0.0.
define float @f(float %x) {
  %positive = fcmp oge float %x, -0.0
  %negated = fneg float %x
  %r = select i1 %positive, float -0.0, float %negated
  ret float %r
}
