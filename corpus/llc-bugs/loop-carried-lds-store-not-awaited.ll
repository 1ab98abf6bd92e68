; wavediff-case v1: --function=k --mcpu=gfx90a --block=128
; pass: si-insert-waitcnts
; report: https://github.com/llvm/llvm-project/pull/220357
; The wait of a release fence at the top of a loop is deleted before the back edge, with its LDS store, has been looked
; at. The loop ends in `ds_write_b32` and starts with `s_barrier`, with no `s_waitcnt lgkmcnt(0)` between them, so the
; other wave may read the word before it is written. llc 16 has the wait; llc 19 lacks it too.
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x i32] poison, align 4

; Two waves pass words to each other. Each round reads one half of the tile and writes the other.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %rounds) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %lane, 64
  %start = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store i32 %lane, ptr addrspace(3) %start
  %few = and i32 %rounds, 3
  %last = add i32 %few, 2
  fence syncscope("workgroup") release
  br label %round

round:
  %n = phi i32 [ 0, %entry ], [ %next, %round ]
  %side = phi i32 [ 0, %entry ], [ %flip, %round ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %read = add i32 %side, %other
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %read
  %got = load i32, ptr addrspace(3) %from
  %word = add i32 %got, 1000
  %flip = xor i32 %side, 128
  %write = add i32 %flip, %lane
  %to = getelementptr i32, ptr addrspace(3) @tile, i32 %write
  store i32 %word, ptr addrspace(3) %to
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, %last
  br i1 %more, label %round, label %done

done:
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %word, ptr addrspace(1) %res
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
