; wavediff-case v1: --block=1 --arg=a=u8:255 --arg=b=u32:1 --runs=1
; The widest integer that the built-in compiler takes has a word for every number that a part can have.
define amdgpu_kernel void @add(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) noalias %out) {
  %left = load i8192, ptr addrspace(1) %a, align 4
  %right = load i8192, ptr addrspace(1) %b, align 4
  %sum = add i8192 %left, %right
  store i8192 %sum, ptr addrspace(1) %out, align 4
  ret void
}
