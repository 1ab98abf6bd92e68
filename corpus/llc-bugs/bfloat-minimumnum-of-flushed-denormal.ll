; wavediff-case v1: --function=f --arg=x=u16:0x8001
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, gfx900. In this mode a negative denormal reads as -0.0, which `minimumnum` orders below +0.0. llc compares
; as floats, finds a tie, and then looks for the exact bits 0x8000. The result is +0.0, neither -0.0 nor the denormal.
target triple = "amdgcn-amd-amdhsa"

define bfloat @f(bfloat %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call bfloat @llvm.minimumnum.bf16(bfloat %x, bfloat 0xR0000)
  ret bfloat %r
}
