; wavediff-case v1: --function=f --mcpu=gfx900 --arg=x=1 --arg=y=0x700000005
; pass: structurizecfg
; report: none found
; related: https://github.com/llvm/llvm-project/pull/183792
; llc-22, gfx900. `structurizecfg` hoists the free `trunc` to the entry and makes it a flow PHI's input for the edge
; from there. The path through %third also reaches %narrow, but gets that PHI's other input: the result is 0, not 5.
define i32 @f(i32 inreg %x, i64 inreg %y) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %narrow, label %second

second:
  %two = icmp eq i32 %x, 2
  br i1 %two, label %join, label %third

third:
  %three = icmp eq i32 %x, 3
  br i1 %three, label %inner, label %narrow

narrow:
  %low = trunc i64 %y to i32
  br label %inner

inner:
  %chosen = phi i32 [ 0, %third ], [ %low, %narrow ]
  br label %join

join:
  %r = phi i32 [ 0, %second ], [ %chosen, %inner ]
  ret i32 %r
}
