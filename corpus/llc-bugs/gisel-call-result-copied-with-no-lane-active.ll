; wavediff-case v1: --function=f --mcpu=gfx700 --llc-arg=-global-isel
; pass: greedy
; report: none found
; related: https://github.com/llvm/llvm-project/issues/222368
; llc-22 -O2 -global-isel, gfx700. A call through a divergent pointer runs in a loop over the distinct pointers. Its
; results are copied out of the return registers after that loop and before EXEC is restored, so in no lane.
@table = internal addrspace(4) constant [2 x ptr] [ptr @zeros, ptr @ones]

define internal { <15 x i16>, i32 } @zeros(<15 x i16> %a, <15 x i16> %b, <4 x i32> %c) {
  ret { <15 x i16>, i32 } zeroinitializer
}

define internal { <15 x i16>, i32 } @ones(<15 x i16> %a, <15 x i16> %b, <4 x i32> %c) {
  ret { <15 x i16>, i32 } { <15 x i16> splat (i16 1), i32 1 }
}

define void @other(<12 x i16> %a) noinline {
  ret void
}

define <15 x i16> @f(i32 %x) {
  %index = and i32 %x, 1
  %slot = getelementptr ptr, ptr addrspace(4) @table, i32 %index
  %callee = load ptr, ptr addrspace(4) %slot
  %pair = call { <15 x i16>, i32 } %callee(<15 x i16> zeroinitializer, <15 x i16> zeroinitializer, <4 x i32> zeroinitializer)
  call void @other(<12 x i16> zeroinitializer)
  %first = extractvalue { <15 x i16>, i32 } %pair, 0
  ret <15 x i16> %first
}
