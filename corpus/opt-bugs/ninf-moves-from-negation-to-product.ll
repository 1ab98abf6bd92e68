; wavediff-case v1: --function=f --mcpu=gfx900 -O2 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0xff800000 --arg=2=u32:0x0 --bytes=0=2048 --seed=996655 --runs=1
; pass: instcombine
; report: none found
; related: https://github.com/llvm/llvm-project/issues/93769
; bad opt: 22
; The `ninf` of the negation moves to the product, where it also makes an infinite operand poison. Infinity times zero
; is a NaN, which the negation allows.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) noalias %out, float inreg %a8, float inreg %a9) {
block0:
  %v27 = fmul float %a8, %a9
  %v40 = fneg ninf float %v27
  store float %v40, ptr addrspace(1) %out, align 4
  ret i32 127
}
