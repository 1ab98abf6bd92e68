; wavediff-case v1: --function=f --arg=depth=2 --opt-arg=-passes=ipsccp
; pass: ipsccp
; report: https://github.com/llvm/llvm-project/pull/219826
; bad opt: 22
; The recursive call passes %b on as %a, so %a can be 100. `ipsccp` widens the range of %b but leaves that of %a at its
; first two values, and the attribute that it adds makes the result poison.
target triple = "amdgcn-amd-amdhsa"

define internal i32 @shift(i32 %depth, i32 %a, i32 %b, i32 %key) {
entry:
  %goes_on = icmp ne i32 %depth, 0
  %sum = add i32 %a, %key
  br i1 %goes_on, label %deeper, label %done
deeper:
  %less = sub i32 %depth, 1
  %inner = call i32 @shift(i32 %less, i32 %b, i32 100, i32 0)
  br label %done
done:
  %r = phi i32 [ %sum, %entry ], [ %inner, %deeper ]
  ret i32 %r
}

define i32 @f(i32 %depth, i32 %key) {
  %few = call i32 @llvm.umin.i32(i32 %depth, i32 3)
  %r = call i32 @shift(i32 %few, i32 1, i32 2, i32 %key)
  ret i32 %r
}
