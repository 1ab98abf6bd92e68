; wavediff-case v1: --function=f --arg=x=u32:0x80000001 --opt-arg=-passes=instcombine
; pass: instcombine
; report: none found
; related: https://github.com/llvm/llvm-project/pull/159652
; bad opt: 22
; The select becomes `minnum`, which may flush a denormal in this mode. The mode covers floating-point operations, and a
; select is none: it must give the bits of %x.
target triple = "amdgcn-amd-amdhsa"

define float @f(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %is_less = fcmp ule float %x, 0.0
  %r = select nnan nsz i1 %is_less, float %x, float 0.0
  ret float %r
}
