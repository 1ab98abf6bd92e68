; wavediff-case v1: --function=f --mcpu=gfx1201 --wave-size=32 -O0 --grid=1 --block=1 --arg=0=u32:0x0 --bytes=0=4096 --seed=280955 --runs=2
; pass: prologepilog
; report: none found
; llc-22 -O0, gfx1201. A spilled address is reloaded into v[0:1] after `s_or_saveexec_b32` has turned all lanes on. That
; overwrites the lanes that were inactive at the call, which AMDGPUUsage says are preserved.
target triple = "amdgcn-amd-amdhsa"

define <2 x i8> @f(ptr addrspace(1) inreg %out) convergent {
block0:
  %v10 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v16 = getelementptr i8, ptr addrspace(1) %out, i32 %v10
  br i1 true, label %block2, label %block1

block1:
  ret <2 x i8> zeroinitializer

block2:
  %v54 = call i32 @llvm.amdgcn.ds.swizzle(i32 0, i32 32867)
  %v56 = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %v54)
  store i32 %v56, ptr addrspace(1) %v16, align 16
  ret <2 x i8> zeroinitializer
}
