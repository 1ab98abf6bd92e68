; wavediff-case v1: --function=f --mcpu=gfx90a -O2 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x7ffc0002 --bytes=0=3072 --bytes=1=1024 --seed=687498 --runs=1
; pass: amdgpu-isel
; report: none found
; llc-22, gfx90a. `fma(a, b, c * d) + e` becomes `fma(a, b, fma(c, d, e))`, though only the last addition has `reassoc`
; and `contract`. The exact result then rounds to another half.
target triple = "amdgcn-amd-amdhsa"

define { i64, [2 x i8] } @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %work) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
block0:
  %v172 = getelementptr [2 x i8], ptr addrspace(1) %work, i32 1
  %v173 = load i8, ptr addrspace(1) %v172, align 2
  %v175 = ashr i8 %v173, 5
  %v178 = sitofp i8 %v175 to half
  %v179 = fmul half %v178, %v178
  %v188 = call half @llvm.fma.f16(half 0xH3800, half %v178, half %v179)
  %v196 = fadd half %v188, 0xH0000
  %v197 = fadd reassoc nnan ninf nsz contract afn half %v196, 0xH3CA5
  store half %v197, ptr addrspace(1) %out, align 16
  ret { i64, [2 x i8] } { i64 -65520, [2 x i8] [i8 73, i8 28] }
}
