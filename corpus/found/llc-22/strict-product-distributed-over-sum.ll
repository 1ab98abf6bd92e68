; wavediff-case v1: --function=f --mcpu=gfx950 -O2 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x0 --bytes=0=2048 --bytes=1=1024 --seed=740900 --runs=1
; pass: amdgpu-isel
; report: none found
; llc-22, gfx950. `(x - 1) * 0` becomes `x * 0 + -0`, though the product has no flags. For a zero `x` the result must be
; -0, and is +0.
target triple = "amdgcn-amd-amdhsa"

define { i16, i32 } @f(ptr addrspace(1) %out, ptr addrspace(1) inreg %in) "denormal-fp-math"="preserve-sign,preserve-sign" {
block0:
  %v46 = load i32, ptr addrspace(1) %in, align 8
  %v48 = ashr i32 %v46, 25
  %v51 = sitofp i32 %v48 to half
  %v66 = fadd ninf contract afn half %v51, 0xHBC00
  %v67 = fmul half %v66, 0xH0000
  store half %v67, ptr addrspace(1) %out, align 16
  ret { i16, i32 } zeroinitializer
}
