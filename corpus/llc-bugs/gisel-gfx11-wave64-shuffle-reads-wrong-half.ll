; wavediff-case v1: --function=f --mcpu=gfx1100 --wave-size=64 --llc-arg=-global-isel --grid=64 --block=64
; pass: instruction-select
; report: https://github.com/llvm/llvm-project/pull/210661
; llc-22 -global-isel, gfx11, in waves of 64. To choose between the halves of the wave, llc tests bit 5 of the index after
; it has multiplied that by 4. Every lane must get 8, and gets 40.
define i32 @f() convergent {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %fetched = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %lane, i32 8)
  ret i32 %fetched
}
