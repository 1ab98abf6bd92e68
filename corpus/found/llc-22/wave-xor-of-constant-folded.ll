; wavediff-case v1: --function=f
; pass: early-cse
; report: https://github.com/llvm/llvm-project/pull/193142
; llc-22, gfx900. The reduction of a constant is folded to the constant, although an even number of active lanes cancels
; it.
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.wave.reduce.xor.i32(i32 5, i32 0)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
