; wavediff-case v1: --function=f --mcpu=gfx700 --arg=x=0x7f817f81 --arg=first=1
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/177419
; llc-22 -O2, gfx600 and gfx700. A bfloat that is only moved or classified is multiplied by 1.0 first. That quiets a
; signalling NaN (0x7f81 becomes 0x7fc1) and, in a flushing mode, loses a denormal. The LangRef keeps the bits.
define i32 @f(i32 %x, i1 %first) {
entry:
  br i1 %first, label %cast, label %done

cast:
  %pair = bitcast i32 %x to <2 x bfloat>
  br label %done

done:
  %chosen = phi <2 x bfloat> [ zeroinitializer, %entry ], [ %pair, %cast ]
  %bits = bitcast <2 x bfloat> %chosen to i32
  ret i32 %bits
}
