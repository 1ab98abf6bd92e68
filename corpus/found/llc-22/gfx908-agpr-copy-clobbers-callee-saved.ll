; wavediff-case v1: --function=f --mcpu=gfx908 -O3 --llc-arg=-global-isel --grid=1 --block=1 --arg=in=u32:0xe7648da --arg=key=0 --arg=start=0 --arg=least=0
; pass: postrapseudos
; report: none found
; llc-22 -O3 -global-isel, gfx908. This chip copies an SGPR to an AGPR through a VGPR. llc takes v40 for that
; (`v_mov_b32 v40, s17`, `v_accvgpr_write_b32 a0, v40`) and does not save it. AMDGPUUsage makes v40 callee-saved.
define i32 @f(ptr addrspace(1) noalias %in, i32 inreg %key, <4 x i8> %a, i32 %start, i8 zeroext %least, <4 x i8> %b, <4 x i8> %c, <4 x i8> %d) {
entry:
  %word = load i32, ptr addrspace(1) %in, align 4
  %direct = icmp eq i32 0, %start
  br i1 %direct, label %first, label %second

first:
  %bytes = phi <4 x i8> [ %a, %entry ], [ %next, %second ], [ %c, %third ]
  %count = phi i32 [ 0, %entry ], [ %kept, %second ], [ 2, %third ]
  %r = phi i32 [ 1, %entry ], [ %sum, %second ], [ 0, %third ]
  %limit = and i32 %word, 3
  %within = icmp ule i32 %count, %limit
  %bits = bitcast <4 x i8> %bytes to i32
  %differs = icmp ne i32 %bits, 22196
  %done = and i1 %within, %differs
  br i1 %done, label %after, label %second

second:
  %term = phi <4 x i8> [ zeroinitializer, %entry ], [ %b, %first ], [ zeroinitializer, %third ]
  %next = phi <4 x i8> [ <i8 -71, i8 16, i8 91, i8 13>, %entry ], [ %d, %first ], [ zeroinitializer, %third ]
  %kept = phi i32 [ 0, %entry ], [ %count, %first ], [ 2, %third ]
  %base = phi i32 [ 1, %entry ], [ 0, %first ], [ 0, %third ]
  %next.bits = bitcast <4 x i8> %next to i32
  %back = icmp ult i32 %next.bits, -2113022608
  %term.bits = bitcast <4 x i8> %term to i32
  %sum = add i32 %base, %term.bits
  br i1 %back, label %first, label %third

third:
  %small = icmp ule i32 %key, 2
  br i1 %small, label %first, label %second

after:
  br label %spin

spin:
  %low = trunc i32 %word to i8
  %stay = icmp ule i8 %low, %least
  br i1 %stay, label %spin, label %exit

exit:
  ret i32 %r
}
