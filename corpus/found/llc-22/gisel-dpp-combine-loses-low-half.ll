; wavediff-case v1: --function=f --mcpu=gfx1201 --wave-size=32 -O2 --llc-arg=-global-isel --grid=2 --block=2 --arg=0=u32:0x0 --bytes=0=1024 --seed=392641 --runs=1
; pass: gcn-dpp-combine
; report: none found
; related: https://github.com/llvm/llvm-project/pull/217902
; llc-22 -global-isel, gfx1201. The DPP move of the low half is folded into its conversion and deleted, though the store
; of the whole i64 reads it too. That stores whatever v0 holds.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) inreg %out) convergent {
block0:
  %v10 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v55 = call i64 @llvm.amdgcn.update.dpp.i64(i64 0, i64 0, i32 356, i32 15, i32 15, i1 true)
  %v58 = trunc i64 %v55 to i32
  %v59 = sitofp i32 %v58 to half
  store half %v59, ptr addrspace(1) %out, align 8
  store i64 %v55, ptr addrspace(1) %out, align 8
  ret i32 %v10
}
