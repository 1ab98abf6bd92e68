; run: @row gfx900 pass=step-addresses,simplify,dead-code
; regex: V=%[\w.]+
; check: loop:
; check: $(at=$V) = phi ptr addrspace(1)
; not: sext
; check: load i32, ptr addrspace(1) $at
; check: getelementptr i8, ptr addrspace(1) $at, i64 12
; run: @row fires=step-addresses
; run: @row disable=step-addresses quiet=step-addresses
define i32 @row(ptr addrspace(1) %p, i32 %first, i32 inreg %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %scaled = mul nsw i32 %i, 3
  %index = add nsw i32 %scaled, %first
  %wide = sext i32 %index to i64
  %address = getelementptr i32, ptr addrspace(1) %p, i64 %wide
  %x = load i32, ptr addrspace(1) %address
  %more = add i32 %sum, %x
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}

; Each index may wrap in the way that its extension sees, or is not linear.
; run: @may_wrap gfx900 pass=step-addresses quiet=step-addresses
define void @may_wrap(ptr addrspace(1) %p, i32 %first, i32 inreg %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %unsigned = zext i32 %i to i64
  %a = getelementptr i32, ptr addrspace(1) %p, i64 %unsigned
  store i32 1, ptr addrspace(1) %a
  %sum = add nuw i32 %i, %n
  %b = getelementptr i32, ptr addrspace(1) %p, i32 %sum
  store i32 2, ptr addrspace(1) %b
  %square = mul nsw i32 %i, %i
  %c = getelementptr i32, ptr addrspace(1) %p, i32 %square
  store i32 3, ptr addrspace(1) %c
  %next = add nsw i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; run: @reciprocal fires=hoist-invariants
; check: $(=v_rcp_)
; check: $(=LBB\d+_\d+:)
; not: $(=v_rcp_)
; check: s_cbranch_execnz
; run: @reciprocal disable=hoist-invariants quiet=hoist-invariants
; check: $(=LBB\d+_\d+:)
; check: $(=v_rcp_)
; check: s_cbranch_execnz
define i32 @reciprocal(i32 %x, i32 %m) {
entry:
  br label %loop
loop:
  %value = phi i32 [ %x, %entry ], [ %rest, %loop ]
  %square = mul i32 %value, %value
  %rest = urem i32 %square, %m
  %again = icmp ugt i32 %rest, 9
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %rest
}

; The loop may never get to a division by zero, a lane's value depends on who is active, and memory changes.
; run: @must_stay gfx900 pass=hoist-invariants quiet=hoist-invariants
define void @must_stay(ptr addrspace(1) %p, i32 %x, i32 %m) {
entry:
  br label %loop
loop:
  %seen = load i32, ptr addrspace(1) %p
  %again = icmp ult i32 %seen, %m
  br i1 %again, label %body, label %exit
body:
  %quotient = udiv i32 %x, %m
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %sum = add i32 %quotient, %first
  store i32 %sum, ptr addrspace(1) %p
  br label %loop
exit:
  ret void
}

; run: @constant_operand gfx900 fires=hoist-constants
; check: 0x12345679
; check: $(=LBB\d+_\d+:)
; not: 0x12345679
; check: s_cbranch_execnz
; run: @constant_operand gfx900 disable=hoist-constants quiet=hoist-constants
; check: $(=LBB\d+_\d+:)
; check: 0x12345679
define i32 @constant_operand(i32 %x) {
entry:
  br label %loop
loop:
  %value = phi i32 [ %x, %entry ], [ %product, %loop ]
  %product = mul i32 %value, 305419897
  %again = icmp slt i32 %product, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %product
}

declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
