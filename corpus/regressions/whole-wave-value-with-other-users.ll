; wavediff-case v1: --grid=8 --block=8
; What feeds strict.wwm is computed in all lanes, whoever else uses it and wherever the strict.wwm stands.
define amdgpu_kernel void @used_beside(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 100)
  %picked = call i32 @llvm.amdgcn.readlane(i32 %filled, i32 60)
  %more = add i32 %picked, 1
  %closed = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %more)
  %sum = add i32 %closed, %picked
  %product = mul i32 %sum, %more
  store i32 %product, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @closed_under_a_branch(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 100)
  %picked = call i32 @llvm.amdgcn.readlane(i32 %filled, i32 2)
  %first = icmp eq i32 %id, 0
  br i1 %first, label %write, label %done

write:
  %closed = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %picked)
  store i32 %closed, ptr addrspace(1) %out
  br label %done

done:
  ret void
}

define amdgpu_kernel void @filled_again(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 100)
  %picked = call i32 @llvm.amdgcn.readlane(i32 %filled, i32 60)
  %again = call i32 @llvm.amdgcn.set.inactive.i32(i32 %picked, i32 5)
  %sum = add i32 %picked, %again
  %closed = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  store i32 %closed, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @through_a_division(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 100)
  %next = call i32 @llvm.amdgcn.ds.swizzle(i32 %filled, i32 u0x401f)
  %third = udiv i32 %next, 3
  %closed = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %third)
  store i32 %closed, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @through_an_address(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %id, i32 9)
  %picked = call i32 @llvm.amdgcn.readlane(i32 %filled, i32 60)
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %picked
  %loaded = load i32, ptr addrspace(1) %from
  %closed = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %loaded)
  store i32 %closed, ptr addrspace(1) %out
  ret void
}
