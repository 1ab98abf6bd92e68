; wavediff-case v1: --function=f --llc-arg=-global-isel
; pass: irtranslator
; report: none found
; related: https://github.com/llvm/llvm-project/pull/175780
; llc-22 -global-isel, gfx900. A vector of bfloat travels two elements a register, but llc puts one element in each and
; has no register for the rest. The second register gets element 1, and elements 2 and 3 are lost.
define <4 x bfloat> @f(<4 x bfloat> %x) {
  ret <4 x bfloat> %x
}
