; wavediff-case v1: --function=k --mcpu=gfx803
; pass: si-fix-sgpr-copies
; report: https://github.com/llvm/llvm-project/issues/221212
; llc-22 -O2, gfx803. `si-fix-sgpr-copies` merges two settings of M0 across a call that changes it, so the `ds_read_b32`
; after the call has the index of @pick for its limit.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison, align 4

; Indexing a vector by a uniform value leaves that index in M0.
define internal i32 @pick(<16 x i32> %v, i32 %i) noinline {
  %same = call i32 @llvm.amdgcn.readfirstlane(i32 %i)
  %r = extractelement <16 x i32> %v, i32 %same
  ret i32 %r
}

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %i) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store volatile i32 %lane, ptr addrspace(3) %cell
  %from = getelementptr <16 x i32>, ptr addrspace(1) %in, i32 %lane
  %v = load <16 x i32>, ptr addrspace(1) %from
  %index = and i32 %i, 15
  %e = call i32 @pick(<16 x i32> %v, i32 %index)
  %got = load volatile i32, ptr addrspace(3) %cell
  %r = add i32 %got, %e
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %r, ptr addrspace(1) %res
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare i32 @llvm.amdgcn.readfirstlane(i32)
