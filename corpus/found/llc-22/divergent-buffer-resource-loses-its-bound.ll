; wavediff-case v1: --function=f --mcpu=gfx700 --arg=in=u32:7
; pass: si-fix-sgpr-copies
; report: none found
; llc-22, gfx600 and gfx700. A resource that differs among lanes becomes an `addr64` access through a new resource, and
; its length of 48 bytes is dropped. A raw buffer load past the end must give 0; this one reads the memory there.
define i32 @f(ptr addrspace(1) %in) {
  %address = ptrtoint ptr addrspace(1) %in to i64
  %halves = insertelement <2 x i64> <i64 0, i64 u0x00027fac00000030>, i64 %address, i32 0
  %resource = bitcast <2 x i64> %halves to <4 x i32>
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %resource, i32 292, i32 0, i32 0)
  ret i32 %r
}
