; wavediff-case v1: --function=f --mcpu=gfx700 --arg=x=-3.0
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/220519
; llc-22, gfx600 and gfx700. The bound and the selected constant differ only in sign, so llc takes the select for the
; negation of one with negated arms, although %x is not negated. It emits `v_max_legacy_f32 0, -x`: f(-3) is 3.
define float @f(float %x) {
  %positive = fcmp ogt float %x, -0.0
  %r = select i1 %positive, float 0.0, float %x
  ret float %r
}
