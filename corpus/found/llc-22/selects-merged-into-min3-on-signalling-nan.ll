; wavediff-case v1: --function=f --mcpu=gfx950 -O2 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0xfc01fc01 --bytes=0=1024 --bytes=1=1024 --runs=1
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/184590
; llc-22 -O2, gfx950. Two selects become one `v_min3_f16` of an operand that is not quieted. For a NaN the first select
; gives 0.125, which the second keeps. With a signalling NaN the instruction gives 1.0.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %in) "amdgpu-flat-work-group-size"="1,64" {
block0:
  %v10 = call i32 @llvm.amdgcn.workitem.id.x()
  %v12 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v10
  %v19 = load half, ptr addrspace(1) %v12, align 4
  %v25 = fcmp uge half %v19, 0xH3000
  %v26 = select i1 %v25, half 0xH3000, half %v19
  %v37 = fcmp ugt half %v26, 0xH3C00
  %v38 = select i1 %v37, half 0xH3C00, half %v26
  store half %v38, ptr addrspace(1) %out, align 4
  ret void
}
