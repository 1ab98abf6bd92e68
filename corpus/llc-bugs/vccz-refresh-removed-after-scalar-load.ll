; wavediff-case v1: --function=k --mcpu=gfx700 --grid=1 --block=1
; pass: si-insert-waitcnts
; report: none found
; related: https://github.com/llvm/llvm-project/pull/215829
; llc-22 -O2, gfx600 and gfx700. `v_cmp` writes VCC while a scalar load is in flight, which by SIInsertWaitcnts' own rule
; may spoil VCCZ. That pass counts on the `s_and_b64 vcc, exec, vcc` after the wait to mend it. `si-pre-emit-peephole`
; then deletes the `s_and_b64`, and `s_cbranch_vccnz` tests the spoilt bit.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
entry:
  %step = load i32, ptr addrspace(1) %in
  br label %loop

loop:
  %x = phi i32 [ 7, %entry ], [ %x.next, %loop ]
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %i.next = add i64 %i, 1
  %low = and i32 %x, 3
  %bound = zext i32 %low to i64
  %again = icmp sle i64 %i.next, %bound
  %x.next = add i32 %x, %step
  br i1 %again, label %loop, label %done

done:
  store i32 %x, ptr addrspace(1) %out
  ret void
}
