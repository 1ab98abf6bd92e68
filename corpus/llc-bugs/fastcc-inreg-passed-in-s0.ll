; wavediff-case v1: --function=k
; pass: amdgpu-isel (not certain)
; report: https://github.com/llvm/llvm-project/pull/182754
; llc-22 gfx900 -O2: the caller of a fastcc function, or of a plain one, puts an inreg argument in s0, over the scratch resource; the callee reads s16.
define fastcc i32 @callee(i32 inreg %k, i32 %i) noinline {
  %a = alloca i32, addrspace(5)
  store volatile i32 %k, ptr addrspace(5) %a
  %v = load volatile i32, ptr addrspace(5) %a
  ret i32 %v
}
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %key) {
  %v = call fastcc i32 @callee(i32 inreg %key, i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}
