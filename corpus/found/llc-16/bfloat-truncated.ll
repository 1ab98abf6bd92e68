; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/82399
; llc-16, gfx900. A bfloat result is the top half of a float, cut off with a shift. The LangRef rounds to nearest.
define void @f(ptr addrspace(1) %out, float %x) {
  %r = fptrunc float %x to bfloat
  store bfloat %r, ptr addrspace(1) %out
  ret void
}
