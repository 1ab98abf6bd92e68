; run: @joins gfx900 analyses
; check: %sum uniform
; check: %after_uniform uniform
; check: %chosen divergent
; nextln: %same uniform
; nextln: %first uniform
; nextln: %private divergent
define void @joins(i32 inreg %u, i1 inreg %uniform, i1 %divergent, ptr addrspace(5) inreg %p) {
entry:
  %sum = add i32 %u, 1
  br i1 %divergent, label %outer, label %join
outer:
  br i1 %uniform, label %inner, label %inner_join
inner:
  br label %inner_join
inner_join:
  %after_uniform = phi i32 [ 1, %outer ], [ 2, %inner ]
  br label %join
join:
  %chosen = phi i32 [ 0, %entry ], [ %after_uniform, %inner_join ]
  %same = phi i32 [ %sum, %entry ], [ %sum, %inner_join ]
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %chosen)
  %private = load i32, ptr addrspace(5) %p
  ret void
}

; Lanes leave the inner loop one by one, and the outer loop together.
; run: @loop_exit gfx900 analyses
; check: %round uniform
; check: %i uniform
; nextln: %step uniform
; check: %closed divergent
; nextln: %escaped divergent
; nextln: %next_round uniform
; check: %rounds uniform
define void @loop_exit(i32 %limit, i32 inreg %n) {
entry:
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %next_round, %latch ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %step, %inner ]
  %step = add i32 %i, 1
  %again = icmp ult i32 %step, %limit
  br i1 %again, label %inner, label %latch
latch:
  %closed = phi i32 [ %step, %inner ]
  %escaped = mul i32 %i, 3
  %next_round = add i32 %round, 1
  %more = icmp ult i32 %next_round, %n
  br i1 %more, label %outer, label %exit
exit:
  %rounds = mul i32 %round, 3
  ret void
}

; A uniform exit that only some lanes reach in an iteration is divergent.
; run: @guarded_exit gfx900 analyses
; check: %i uniform
; check: %seen divergent
define void @guarded_exit(i32 %lane, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %step, %latch ]
  %looks = icmp uge i32 %i, %lane
  br i1 %looks, label %test, label %latch
test:
  %done = icmp uge i32 %i, %n
  br i1 %done, label %exit, label %latch
latch:
  %step = add i32 %i, 1
  br label %loop
exit:
  %seen = add i32 %i, 0
  ret void
}

; run: @irreducible gfx900 analyses
; check: %a divergent
; check: %b divergent
define void @irreducible(i1 %divergent, i1 inreg %stop) {
entry:
  br i1 %divergent, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %b, %right ]
  br label %right
right:
  %b = phi i32 [ 1, %entry ], [ %a, %left ]
  br i1 %stop, label %exit, label %left
exit:
  ret void
}

; run: @bits gfx900 analyses
; check: %id divergent zeros=0xfffffc00 ones=0x0 signs=21 defined
; nextln: %odd divergent zeros=0xfffffc00 ones=0x1
; nextln: %signed divergent zeros=0x0 ones=0x0 signs=24 unsure
; nextln: %masked divergent zeros=0xffffff00 ones=0x0 signs=23 unsure
; nextln: %frozen divergent zeros=0x0 ones=0x0 signs=0 defined
; nextln: %counter uniform zeros=0x7 ones=0x0
; nextln: %byte divergent zeros=0xffffff00
define void @bits(i8 %x, i1 inreg %again) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = or i32 %id, 1
  %signed = sext i8 %x to i32
  %masked = and i32 %signed, 255
  %frozen = freeze i32 %masked
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %step, %loop ]
  %byte = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %step = add i32 %counter, 8
  %mixed = xor i32 %byte, %masked
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; run: @store_may_alias
; check: _store_dword
; not: s_load_dword s$()
; check: $(=(buffer|flat|global)_load_dword)
define amdgpu_kernel void @store_may_alias(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %b
  store i32 %x, ptr addrspace(1) %a
  ret void
}

; run: @store_cannot_alias
; not: $(=(buffer|flat|global)_load)
; check: s_load_dword s$()
define amdgpu_kernel void @store_cannot_alias(ptr addrspace(1) noalias %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  %x = load i32, ptr addrspace(1) %b
  store i32 %x, ptr addrspace(1) %a
  ret void
}

; run: @store_in_earlier_iteration
; check: $(=(buffer|flat|global)_load_dword)
define amdgpu_kernel void @store_in_earlier_iteration(ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %b
  %less = add i32 %x, -1
  store i32 %less, ptr addrspace(1) %a
  %again = icmp ne i32 %less, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
declare i32 @llvm.amdgcn.workitem.id.x()
