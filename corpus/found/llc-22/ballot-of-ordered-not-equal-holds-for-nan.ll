; wavediff-case v1: --function=f --mcpu=gfx900 --grid=1 --block=1 --arg=x=0x7fc00000
; pass: amdgpu-isel
; report: none found
; llc-22, gfx900. A ballot of `fcmp one` becomes `v_cmp_neq_f32`, which is true for a NaN. The ordered compare is false
; then, as is `v_cmp_lg_f32`, which llc uses for it outside a ballot.
define i64 @f(i32 %x) convergent {
  %value = bitcast i32 %x to float
  %differs = fcmp one float %value, 0.0
  %r = call i64 @llvm.amdgcn.ballot.i64(i1 %differs)
  ret i64 %r
}

declare i64 @llvm.amdgcn.ballot.i64(i1)
