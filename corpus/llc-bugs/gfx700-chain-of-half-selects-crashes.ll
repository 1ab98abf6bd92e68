; wavediff-case v1: --function=f --mcpu=gfx700 -O2 --grid=64 --block=64 --bytes=0=2048 --bytes=1=1024 --seed=476213 --runs=2
; pass: amdgpu-isel
; report: none found
; llc-22, gfx700. Instruction selection aborts on two `half` selects that each compare with zero.
target triple = "amdgcn-amd-amdhsa"

define zeroext i16 @f(ptr addrspace(1) inreg noalias %out, ptr addrspace(1) noalias %in, i16 %a7) {
block0:
  %v28 = load half, ptr addrspace(1) %in, align 4
  %v34 = fcmp ogt half %v28, 0xH0000
  %v35 = select i1 %v34, half 0xH0000, half %v28
  %v40 = fcmp uge half %v35, 0xH0000
  %v41 = select i1 %v40, half 0xH0000, half %v35
  store half %v41, ptr addrspace(1) %out, align 2
  ret i16 %a7
}
