; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/202514
; A vector whose elements are wider than 32 bits and no multiple of 32 is returned in one register an element,
; so no register holds the bits from 32 up. llc-22, gfx900, any level.
define <2 x i48> @f() {
  ret <2 x i48> <i48 4294967297, i48 8589934595>
}
