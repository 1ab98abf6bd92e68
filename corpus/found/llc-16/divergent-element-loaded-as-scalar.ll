; wavediff-case v1: --function=f --grid=2 --block=2 --arg=in=i32:10,11
; pass: si-fix-sgpr-copies
; report: none found
; related: https://github.com/llvm/llvm-project/pull/168785
; llc-16, gfx900. The load and the `extractelement` become one load at an address that differs among lanes, but it is
; still taken for uniform: `v_readfirstlane_b32`, then `s_load_dword`. Lane 1 gets element 0.
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %pair = load <2 x i32>, ptr addrspace(4) %in, align 8
  %r = extractelement <2 x i32> %pair, i32 %id
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %own
  ret void
}
