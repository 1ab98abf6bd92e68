; wavediff-case v1: --function=f --mcpu=gfx1201 --wave-size=32 -O2 --llc-arg=-global-isel --grid=2 --block=2 --arg=0=u32:0x0 --arg=1=u32:0x0 --bytes=0=1024 --seed=122511 --runs=2
; pass: instruction-select
; report: none found
; llc-22 -global-isel, gfx1201. A uniform truth value of 0 or 1 meets a lane mask in one `s_and_b32`, so the result is
; false whenever lane 0 is inactive.
target triple = "amdgcn-amd-amdhsa"

define <4 x i8> @f(ptr addrspace(1) inreg noalias %out, i32 inreg %a8) {
block0:
  %v23 = icmp ne i32 %a8, -2147483648
  %v28 = xor i1 %v23, true
  %v29 = select i1 %v28, i1 false, i1 %v23
  %v88 = zext i1 %v29 to i32
  store i32 %v88, ptr addrspace(1) %out, align 4
  ret <4 x i8> zeroinitializer
}
