; wavediff-case v1: --function=f --mcpu=gfx908 -O2 --grid=64 --block=64 --arg=0=u32:0x0 --bytes=0=2048 --runs=1
; pass: post-RA-hazard-rec
; report: none found
; related: https://github.com/llvm/llvm-project/pull/218363
; llc-22, gfx908. A product of eight passes follows one of two at once, on the same accumulator. The sum is forwarded
; only between like instructions.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out) convergent {
block0:
  %v42 = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 0, i32 0, <4 x i32> zeroinitializer, i32 3, i32 4, i32 3)
  %v52 = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x16i8(i32 0, i32 0, <4 x i32> %v42, i32 0, i32 0, i32 1)
  store <4 x i32> %v52, ptr addrspace(1) %out, align 4
  ret void
}
