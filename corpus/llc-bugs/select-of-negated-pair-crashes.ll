; wavediff-case v1: --function=f
; llc-22 dies in instruction selection on a divergent select of `<2 x i32>` whose operand is a float pair with its sign
; bits changed by `xor` or `or`.
define <2 x i32> @f(<2 x float> %pair, i32 %key) {
  %bits = bitcast <2 x float> %pair to <2 x i32>
  %negated = xor <2 x i32> %bits, <i32 -2147483648, i32 -2147483648>
  %is_wanted = icmp sgt i32 %key, 0
  %r = select i1 %is_wanted, <2 x i32> %negated, <2 x i32> zeroinitializer
  ret <2 x i32> %r
}
