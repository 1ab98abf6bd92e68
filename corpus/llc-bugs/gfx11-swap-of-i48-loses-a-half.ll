; wavediff-case v1: --mcpu=gfx1100 -O0
; pass: amdgpu-isel
; report: none found
; llc-22 -O0, gfx1100. The low word of %x is built from its halves, and only `v_mov_b16 v0.l, v1.l` is emitted. No
; instruction reads bits 16 to 31, so two bytes of the result are wrong. `-mattr=-real-true16` is right.
define i48 @f(i48 %x) {
  %r = call i48 @llvm.bswap.i48(i48 %x)
  ret i48 %r
}
