; wavediff-case v1: --function=f -O0 --arg=index=40
; pass: amdgpu-isel (not certain)
; report: none found
; related: https://github.com/llvm/llvm-project/issues/74248
; llc-22 -O0, gfx900. An index past the end only makes the result poison. llc hands it to `s_set_gpr_idx_on` unclamped,
; so the move writes to a register beyond the vector, here one that the caller relies on.
define i32 @f(<8 x i32> %vector, i32 %index, ptr addrspace(1) %out) {
  %changed = insertelement <8 x i32> %vector, i32 7, i32 %index
  store <8 x i32> %changed, ptr addrspace(1) %out
  ret i32 1
}
