; wavediff-case v1: --function=k
; Only the callee says that the two pointers do not alias, so invented ones must not overlap.
define internal i32 @rs(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %b) {
  %v = load i32, ptr addrspace(1) %a
  store i32 2, ptr addrspace(1) %b
  %w = load i32, ptr addrspace(1) %a
  %s = add i32 %v, %w
  ret i32 %s
}
define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %a, i32 %t
  %q = getelementptr i32, ptr addrspace(1) %b, i32 %t
  %r = call i32 @rs(ptr addrspace(1) %p, ptr addrspace(1) %q)
  store i32 %r, ptr addrspace(1) %p
  ret void
}
