; Inlining makes more than 4,096 blocks. Behind them the address is still known to be uniform, so the load keeps its
; dword.
; run: @many_blocks gfx900 pass=narrow-loads quiet=narrow-loads
; check: load i32
define i8 @many_blocks(i1 %divergent, i1 inreg %u, ptr addrspace(1) inreg %p, ptr addrspace(1) inreg %q) {
entry:
  call void @arms_1024(i1 %divergent)
  br i1 %u, label %arm, label %join
arm:
  br label %join
join:
  %at = phi ptr addrspace(1) [ %p, %entry ], [ %q, %arm ]
  %word = load i32, ptr addrspace(1) %at
  %byte = trunc i32 %word to i8
  ret i8 %byte
}

define internal void @arms_1024(i1 %c) alwaysinline {
  call void @arms_256(i1 %c)
  call void @arms_256(i1 %c)
  call void @arms_256(i1 %c)
  call void @arms_256(i1 %c)
  ret void
}

define internal void @arms_256(i1 %c) alwaysinline {
  call void @arms_64(i1 %c)
  call void @arms_64(i1 %c)
  call void @arms_64(i1 %c)
  call void @arms_64(i1 %c)
  ret void
}

define internal void @arms_64(i1 %c) alwaysinline {
  call void @arms_16(i1 %c)
  call void @arms_16(i1 %c)
  call void @arms_16(i1 %c)
  call void @arms_16(i1 %c)
  ret void
}

define internal void @arms_16(i1 %c) alwaysinline {
  call void @arms_4(i1 %c)
  call void @arms_4(i1 %c)
  call void @arms_4(i1 %c)
  call void @arms_4(i1 %c)
  ret void
}

define internal void @arms_4(i1 %c) alwaysinline {
  call void @arms_1(i1 %c)
  call void @arms_1(i1 %c)
  call void @arms_1(i1 %c)
  call void @arms_1(i1 %c)
  ret void
}

define internal void @arms_1(i1 %c) alwaysinline {
entry:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  br label %join
join:
  ret void
}
