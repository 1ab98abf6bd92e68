; wavediff-case v1: --function=f --mcpu=gfx700
; llc-22, gfx600 and gfx700. It dies in branch relaxation on an `alloca` whose size differs among lanes. The loop that
; finds the largest size is that of a wave reduction.
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %last = and i32 %lane, 3
  %count = add i32 %last, 1
  %words = alloca i32, i32 %count, addrspace(5)
  store volatile i32 %lane, ptr addrspace(5) %words
  %word = load volatile i32, ptr addrspace(5) %words
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %word, ptr addrspace(1) %own
  ret void
}
