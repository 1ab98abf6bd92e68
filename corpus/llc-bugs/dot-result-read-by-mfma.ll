; wavediff-case v1: --mcpu=gfx90a
; pass: post-RA-hazard-rec
; report: none found
; llc-22, gfx90a and later. An MFMA reads the result of `v_dot4` at once. AMD's tables ask for 3 wait states before any
; other opcode reads a dot product.
define <4 x i32> @f(i32 %a, i32 %b, i32 %c) {
  %dot = call i32 @llvm.amdgcn.udot4(i32 %a, i32 %b, i32 %c, i1 false)
  %r = call <4 x i32> @llvm.amdgcn.mfma.i32.4x4x4i8(i32 %dot, i32 %b, <4 x i32> zeroinitializer, i32 0, i32 0, i32 0)
  ret <4 x i32> %r
}
