; wavediff-case v1: --function=f --mcpu=gfx908 -O0 --grid=1 --block=1
; pass: post-RA-hazard-rec
; report: none found
; llc-22 -O0, gfx908. `v_accvgpr_read_b32` needs three wait states after a `v_accvgpr_write_b32` of its register. The
; reload of %kept in %done follows the spill after only `s_and_b64` and a taken `s_cbranch_vccnz`: llc also counts the
; `s_branch` that ends the block, which this path skips. The time that a taken branch costs may hide this on a GPU.
define i32 @f(ptr addrspace(4) inreg %table) {
entry:
  br label %loop

loop:
  %kept = phi i32 [ 4, %entry ], [ %loaded, %again ]
  br i1 false, label %choose, label %done

choose:
  switch i64 0, label %other [
    i64 -1, label %other
    i64 -8388608, label %again
    i64 -16777215, label %again
  ]

other:
  ret i32 0

again:
  %loaded = load i32, ptr addrspace(4) %table, align 1
  br label %loop

done:
  ret i32 %kept
}
