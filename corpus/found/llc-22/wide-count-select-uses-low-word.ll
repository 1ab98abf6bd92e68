; wavediff-case v1: --function=f --mcpu=gfx700 --arg=x=0x100000000
; pass: amdgpu-isel
; report: none found
; llc-22, gfx600 and gfx700. select(x == 0, -1, cttz(x)) on i48 becomes one `v_ffbl_b32` of the low word, with a high
; word of 0. For 2^32 the count must be 32 and is 0xffffffff.
define i48 @f(i48 %x) {
  %count = call i48 @llvm.cttz.i48(i48 %x, i1 false)
  %zero = icmp eq i48 %x, 0
  %r = select i1 %zero, i48 -1, i48 %count
  ret i48 %r
}

declare i48 @llvm.cttz.i48(i48, i1)
