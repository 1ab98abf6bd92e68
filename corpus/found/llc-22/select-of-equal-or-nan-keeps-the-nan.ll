; wavediff-case v1: --function=f --arg=bits=0x7fc00000
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/213029
; llc-22, gfx900. The constant that the compare tests for is replaced by the tested value, to save a literal. `ueq` also
; holds for a NaN, which then comes out in the constant's place.
define float @f(i32 %bits, float %other) {
  %x = bitcast i32 %bits to float
  %same = fcmp ueq float %x, 12.5
  %r = select i1 %same, float 12.5, float %other
  ret float %r
}
