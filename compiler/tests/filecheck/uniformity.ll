; Each source of divergence, on uniform operands.
; run: @sources gfx900 analyses
; check: %plain uniform
; nextln: %shared uniform
; nextln: %flat divergent
; nextln: %atomic divergent
; nextln: %old divergent
; nextln: %swapped divergent
; nextln: %called divergent
; nextln: %group uniform
; nextln: %item divergent
; nextln: %below divergent
; nextln: %written divergent
; nextln: %permuted divergent
; nextln: %read uniform
; nextln: %odd divergent
; nextln: %ballot uniform
define amdgpu_kernel void @sources(ptr addrspace(1) %p, ptr addrspace(3) %lds, ptr %anywhere, i32 %u) {
  %plain = load i32, ptr addrspace(1) %p
  %shared = load i32, ptr addrspace(3) %lds
  %flat = load i32, ptr %anywhere
  %atomic = load atomic i32, ptr addrspace(1) %p monotonic, align 4
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %swapped = cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic monotonic
  %called = call i32 @same(i32 %u)
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.y()
  %below = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %written = call i32 @llvm.amdgcn.writelane.i32(i32 1, i32 0, i32 %u)
  %permuted = call i32 @llvm.amdgcn.ds.permute(i32 0, i32 %u)
  %read = call i32 @llvm.amdgcn.readlane.i32(i32 %item, i32 0)
  %odd = trunc i32 %item to i1
  %ballot = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  ret void
}

define i32 @same(i32 %x) noinline {
  ret i32 %x
}

; Two sides meet early, and all three late. What parts and meets behind them is uniform again.
; run: @three_ways gfx900 analyses
; check: %early divergent
; check: %late divergent
; check: %behind uniform
define void @three_ways(i32 %x, i1 inreg %u) {
entry:
  switch i32 %x, label %last [ i32 0, label %first
                               i32 1, label %second ]
first:
  br label %second
second:
  %early = phi i32 [ 0, %entry ], [ 1, %first ]
  br label %last
last:
  %late = phi i32 [ 0, %entry ], [ 1, %second ]
  br i1 %u, label %arm, label %exit
arm:
  br label %exit
exit:
  %behind = phi i32 [ 0, %last ], [ 1, %arm ]
  ret void
}

; Lanes that have met are a new group, which the rest of one side can still meet.
; run: @meets_twice gfx900 analyses
; check: %one divergent
; check: %two divergent
define void @meets_twice(i1 %divergent, i1 inreg %u) {
entry:
  br i1 %divergent, label %left, label %first
left:
  br i1 %u, label %first, label %second
first:
  %one = phi i32 [ 0, %entry ], [ 1, %left ]
  br label %second
second:
  %two = phi i32 [ 0, %left ], [ 1, %first ]
  ret void
}

; run: @one_target gfx900 analyses
; check: %i uniform
define void @one_target(i1 %divergent, i1 inreg %u) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %latch ]
  br i1 %divergent, label %latch, label %latch
latch:
  br i1 %u, label %loop, label %exit
exit:
  ret void
}

; Nor does such a branch bring divergence into an irreducible loop.
; run: @one_target_in_irreducible gfx900 analyses
; check: %way uniform
define i32 @one_target_in_irreducible(i1 %divergent, i1 inreg %u, i1 inreg %stop) {
entry:
  br i1 %u, label %left, label %right
left:
  %way = phi i32 [ 0, %entry ], [ 1, %right ]
  br i1 %divergent, label %right, label %right
right:
  %seen = phi i32 [ 2, %entry ], [ %way, %left ]
  br i1 %stop, label %exit, label %left
exit:
  ret i32 %seen
}

; Lanes come back to the header by different edges, but all leave together.
; run: @two_latches gfx900 analyses
; check: %way divergent
; nextln: %twice uniform
; check: %after uniform
define void @two_latches(i1 %divergent, i1 inreg %again, i32 inreg %n) {
entry:
  br label %loop
loop:
  %way = phi i32 [ 0, %entry ], [ 1, %left ], [ 2, %right ]
  %twice = add i32 %n, %n
  br i1 %again, label %body, label %exit
body:
  br i1 %divergent, label %left, label %right
left:
  br label %loop
right:
  br label %loop
exit:
  %after = add i32 %twice, 1
  ret void
}

; The ways out are taken in different iterations, so they meet with different lanes.
; run: @exits_meet gfx900 analyses
; check: %i uniform
; check: %way divergent
define void @exits_meet(i32 %limit, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %all_done = icmp eq i32 %i, %n
  br i1 %all_done, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %limit
  br i1 %done, label %exit, label %loop
exit:
  %way = phi i32 [ 0, %loop ], [ 1, %latch ]
  ret void
}

; A way out of both loops makes the exit of each divergent.
; run: @leaves_two_loops gfx900 analyses
; check: %round uniform
; check: %i uniform
; check: %rounds divergent
define void @leaves_two_loops(i32 %limit, i32 inreg %n) {
entry:
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next_round, %inner_latch ]
  %next_round = add i32 %round, 1
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner_latch ]
  %done = icmp eq i32 %round, %limit
  br i1 %done, label %exit, label %inner_latch
inner_latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %inner, label %outer
exit:
  %rounds = mul i32 %round, 3
  ret void
}

; A whole loop lies in one side, and stays uniform.
; run: @loop_in_an_arm gfx900 analyses
; check: %i uniform
; check: %last uniform
; check: %way divergent
define void @loop_in_an_arm(i1 %divergent, i32 inreg %n) {
entry:
  br i1 %divergent, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %after
after:
  %last = add i32 %i, 2
  br label %exit
exit:
  %way = phi i32 [ 0, %entry ], [ 1, %after ]
  ret void
}

; Divergence starts inside an irreducible loop, and shows where its exits meet.
; run: @inside_irreducible gfx900 analyses
; check: %a divergent
; check: %way divergent
define void @inside_irreducible(i1 %divergent, i1 inreg %u, i1 inreg %stop) {
entry:
  br i1 %u, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ 1, %right ]
  br i1 %divergent, label %right, label %exit
right:
  br i1 %stop, label %exit, label %left
exit:
  %way = phi i32 [ 0, %left ], [ 1, %right ]
  ret void
}

; One side passes through an irreducible loop before it meets the other.
; run: @through_irreducible gfx900 analyses
; check: %way divergent
define void @through_irreducible(i1 %divergent, i1 inreg %u, i1 inreg %stop) {
entry:
  br i1 %divergent, label %choose, label %exit
choose:
  br i1 %u, label %left, label %right
left:
  br label %right
right:
  br i1 %stop, label %exit, label %left
exit:
  %way = phi i32 [ 0, %entry ], [ 1, %right ]
  ret void
}

; Each lane holds its own part of a matrix.
; run: @matrix_product gfx90a analyses
; check: %product divergent
define amdgpu_kernel void @matrix_product(float %a, float %b, ptr addrspace(1) %out) {
  %product = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float %a, float %b, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %product, ptr addrspace(1) %out
  ret void
}

; Only a divergent branch masks lanes off.
; run: @uniform_then_divergent gfx900
; not: exec
; check: s_cbranch_scc$()
; not: exec
; check: global_store_dword
; check: s_and_saveexec_b64
; check: global_store_dword
define void @uniform_then_divergent(i32 inreg %u, i32 %x, ptr addrspace(1) %out) {
entry:
  %all = icmp eq i32 %u, 0
  br i1 %all, label %first, label %middle
first:
  store i32 1, ptr addrspace(1) %out
  br label %middle
middle:
  %some = icmp eq i32 %x, 0
  br i1 %some, label %second, label %exit
second:
  store i32 2, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

declare <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float, float, <4 x float>, i32, i32, i32)
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32)
declare i32 @llvm.amdgcn.ds.permute(i32, i32)
declare i32 @llvm.amdgcn.readlane.i32(i32, i32)
declare i64 @llvm.amdgcn.ballot.i64(i1)
