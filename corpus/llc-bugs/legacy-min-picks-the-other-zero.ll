; wavediff-case v1: --function=f --mcpu=gfx700 --arg=a=-0.0 --arg=b=0.0
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/220519
; llc-22 -O2, gfx600 and gfx700. `v_min_legacy_f32` is a < b ? a : b, and llc uses it for a <= b ? a : b as well. The two
; differ on zeros of opposite signs.
; No ISA document says which zero the instruction gives. That follows from reading it as a < b ? a : b.
define float @f(float %a, float %b) {
  %first = fcmp ole float %a, %b
  %least = select i1 %first, float %a, float %b
  ret float %least
}
