; wavediff-case v1: --function=k --mcpu=gfx1100 --grid=1 --block=1 --arg=in=u32:0x00050000 --arg=table=u32:9 --arg=rounds=2
; pass: register-coalescer
; report: none found
; llc-22 -O2, gfx11. With 16-bit registers, the zero that is to be stored is put in the low half of the VGPR that still
; holds %word, before the compare reads it. 0x50009 is not below 0x50004, but 0x50000 is, so the store runs.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(4) %table,
                             i32 %rounds) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  br label %loop

loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = load <2 x i16>, ptr addrspace(1) %from
  %low = load volatile i16, ptr addrspace(4) %table
  %merged = insertelement <2 x i16> %pair, i16 %low, i32 0
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %test

test:
  %word = bitcast <2 x i16> %merged to i32
  %is.below = icmp ult i32 %word, u0x50004
  br i1 %is.below, label %clear, label %done

clear:
  store i16 0, ptr addrspace(1) %out
  br label %done

done:
  %mark = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 1, ptr addrspace(1) %mark
  ret void
}
