; wavediff-case v1: --function=f --mcpu=gfx1030 --arg=x=u32:0x7fc00000
; pass: amdgpu-isel
; report: none found
; llc-22 -O2. A ballot of `fcmp one` becomes `v_cmp_neq_f32`, which unlike `v_cmp_lg_f32` holds for a NaN. No lane's bit
; may be set, and all are.
define i32 @f(float %x) {
  %differs = fcmp one float %x, 0.0
  %mask = call i32 @llvm.amdgcn.ballot.i32(i1 %differs)
  ret i32 %mask
}

declare i32 @llvm.amdgcn.ballot.i32(i1)
