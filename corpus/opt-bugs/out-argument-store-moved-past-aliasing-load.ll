; wavediff-case v1: --function=k --opt-arg=-amdgpu-rewrite-out-arguments
; pass: amdgpu-rewrite-out-arguments
; source: https://github.com/llvm/llvm-project/issues/207969
; bad opt: 22
target triple = "amdgcn-amd-amdhsa"

; Both pointers name the same cell, so the sum is 2 * x + 1.
define i32 @bump(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 %x) {
  %new = add i32 %x, 1
  store i32 %new, ptr addrspace(5) %to
  %seen = load i32, ptr addrspace(5) %from
  %sum = add i32 %seen, %x
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = alloca i32, addrspace(5)
  store i32 500, ptr addrspace(5) %cell
  %r = call i32 @bump(ptr addrspace(5) %cell, ptr addrspace(5) %cell, i32 %lane)
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %res
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
