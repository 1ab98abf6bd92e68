; wavediff-case v1: --arg=x=-32768
; The absolute value of -32768 is itself, or poison under the flag. Poison must not spread to the other result.
define amdgpu_ps { i16, i16 } @uniform(i16 inreg %x) {
  %wraps = call i16 @llvm.abs.i16(i16 %x, i1 false)
  %poison = call i16 @llvm.abs.i16(i16 %x, i1 true)
  %first = insertvalue { i16, i16 } poison, i16 %poison, 0
  %both = insertvalue { i16, i16 } %first, i16 %wraps, 1
  ret { i16, i16 } %both
}

define { i16, i16 } @divergent(i16 %x) {
  %wraps = call i16 @llvm.abs.i16(i16 %x, i1 false)
  %poison = call i16 @llvm.abs.i16(i16 %x, i1 true)
  %first = insertvalue { i16, i16 } poison, i16 %poison, 0
  %both = insertvalue { i16, i16 } %first, i16 %wraps, 1
  ret { i16, i16 } %both
}
