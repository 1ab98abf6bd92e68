; wavediff-case v1: --function=f --llc-arg=-global-isel --arg=back=-4
; pass: instruction-select (not certain)
; report: none found
; llc-22 -global-isel, gfx900. The constant of the index is folded into the register number, and the rest, which may be
; negative, goes to `s_set_gpr_idx_on`. That takes 8 unsigned bits, so the move reads far beyond the vector.
define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %back) {
  %vector = load volatile <16 x i32>, ptr addrspace(1) %in
  %index = add i32 %back, 12
  %element = extractelement <16 x i32> %vector, i32 %index
  store i32 %element, ptr addrspace(1) %out
  ret void
}
