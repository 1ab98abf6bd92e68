; wavediff-case v1: --function=f --mcpu=gfx700 -O2 --llc-arg=-global-isel --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0xffffffed --bytes=0=256 --bytes=1=1024 --runs=1
; pass: legalizer
; report: https://github.com/llvm/llvm-project/pull/190704
; llc-22 -global-isel, gfx700. `maximum` must give a NaN if either operand is one. Here its second is, and the result is
; its first.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(1) %in) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
block0:
  %v13 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 1
  %v44 = getelementptr i8, ptr addrspace(1) %v13, i64 32
  %v45 = load double, ptr addrspace(1) %v44, align 4
  %v50 = call double @llvm.minnum.f64(double %v45, double 7.0)
  %v52 = call double @llvm.maximum.f64(double %v50, double %v45)
  store double %v52, ptr addrspace(1) %out, align 16
  ret void
}
