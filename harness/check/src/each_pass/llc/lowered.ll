
; What llc's own intrinsics mean to one lane, so that the interpreter can run the IR between llc's passes.
; A lane needs only its own bit of a mask, so here a mask is 0 or 1.

; The mask holds the lanes that skip the branch.
define { i1, i64 } @wavediff.if.i64(i1 %taken) {
  %skips = xor i1 %taken, true
  %mask = zext i1 %skips to i64
  %first = insertvalue { i1, i64 } poison, i1 %taken, 0
  %both = insertvalue { i1, i64 } %first, i64 %mask, 1
  ret { i1, i64 } %both
}

define { i1, i64 } @wavediff.else.i64.i64(i64 %skipped) {
  %taken = icmp ne i64 %skipped, 0
  %both = call { i1, i64 } @wavediff.if.i64(i1 %taken)
  ret { i1, i64 } %both
}

; The mask holds the lanes that have left the loop.
define i64 @wavediff.if.break.i64(i1 %leaves, i64 %left) {
  %bit = zext i1 %leaves to i64
  %mask = or i64 %left, %bit
  ret i64 %mask
}

define i1 @wavediff.loop.i64(i64 %left) {
  %leaves = icmp ne i64 %left, 0
  ret i1 %leaves
}

define void @wavediff.end.cf.i64(i64 %mask) {
  ret void
}

define void @wavediff.unreachable() {
  unreachable
}

; No lane is a helper.
define i1 @wavediff.ps.live() {
  ret i1 true
}

; A product and a sum, each rounded, with denormals flushed to zero.
define float @wavediff.fmad.ftz.f32(float %a, float %b, float %c) {
  %x = call float @wavediff.flush(float %a)
  %y = call float @wavediff.flush(float %b)
  %z = call float @wavediff.flush(float %c)
  %exact = fmul float %x, %y
  %product = call float @wavediff.flush(float %exact)
  %sum = fadd float %product, %z
  %result = call float @wavediff.flush(float %sum)
  ret float %result
}

define float @wavediff.flush(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %tiny = fcmp olt float %size, 0x3810000000000000
  %zero = call float @llvm.copysign.f32(float 0.0, float %x)
  %result = select i1 %tiny, float %zero, float %x
  ret float %result
}
