; wavediff-case v1: --function=f --mcpu=gfx1011 --wave-size=32 -O2 --grid=64 --block=64 --arg=0=u32:0x1e,0x0 --bytes=0=1024 --lds=2048 --runs=1
; pass: atomic-expand
; report: none found
; llc-22, gfx1011. `atomic-expand` builds a compare-and-swap loop for the 16-bit maximum, and takes the old half-word
; from the load before the loop, not from the loop's PHI. A lane that retries overwrites a greater value.
target triple = "amdgcn-amd-amdhsa"
@variable0 = external protected addrspace(3) global [0 x i32], align 16

define amdgpu_kernel void @f(ptr addrspace(1) noalias %in) convergent {
block0:
  %v11 = call i32 @llvm.amdgcn.workitem.id.x()
  %v19 = getelementptr [16 x i8], ptr addrspace(3) @variable0, i32 %v11
  store <4 x i32> zeroinitializer, ptr addrspace(3) %v19, align 16
  %v59 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v11
  fence release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") seq_cst
  %v121 = getelementptr [16 x i8], ptr addrspace(3) @variable0, i32 34
  %v123 = load i16, ptr addrspace(1) %v59, align 4
  %v127 = atomicrmw max ptr addrspace(3) %v121, i16 %v123 monotonic, align 2
  ret void
}
