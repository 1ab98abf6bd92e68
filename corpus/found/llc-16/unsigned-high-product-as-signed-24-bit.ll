; wavediff-case v1: --function=f --mcpu=gfx908
; pass: amdgpu-isel
; report: https://github.com/llvm/llvm-project/pull/105831
; llc-16, gfx908. The unsigned product of the id and a word of all ones becomes `v_mul_i32_i24` and `v_mul_hi_i32_i24`
; by -1. Its high word is then -1 and not id - 1.
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = sext i32 %id to i128
  %r = mul i128 %wide, u0x7fffffffffffffffffffffffffffffff
  %own = getelementptr i128, ptr addrspace(1) %out, i32 %id
  store i128 %r, ptr addrspace(1) %own
  ret void
}
