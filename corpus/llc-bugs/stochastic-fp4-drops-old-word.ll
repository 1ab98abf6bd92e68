; wavediff-case v1: --function=f --mcpu=gfx950
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, gfx950. The instruction writes one byte of its destination, and the intrinsic's first operand gives the
; other three. llc never copies that operand into the destination.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %seed, i32 %old) {
  %r = call i32 @llvm.amdgcn.cvt.scalef32.sr.pk.fp4.f32(i32 %old, <2 x float> <float 1.0, float 2.0>, i32 %seed, float 1.0, i32 1)
  ret i32 %r
}
