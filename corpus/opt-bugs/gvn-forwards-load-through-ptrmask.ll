; wavediff-case v1: --function=f --mcpu=gfx908 -O2 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x1 --bytes=0=15360 --bytes=1=1024 --seed=975955 --runs=1
; pass: gvn
; report: https://github.com/llvm/llvm-project/pull/197082
; bad opt: 22
; `ptrmask` takes the address back to the start of %v65, so the byte is its first. opt reads it at the offset that the
; mask removed.
target triple = "amdgcn-amd-amdhsa"

define zeroext i16 @f(ptr addrspace(1) noalias %out, ptr addrspace(1) inreg %work) {
block0:
  %v9 = getelementptr [16 x i8], ptr addrspace(1) %work, i32 1
  %v65 = load i64, ptr addrspace(1) %v9, align 8
  %v71 = getelementptr i8, ptr addrspace(1) %v9, i64 5
  %v73 = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %v71, i64 -16)
  %v74 = load i8, ptr addrspace(1) %v73, align 1
  store i64 %v65, ptr addrspace(1) %out, align 8
  store i8 %v74, ptr addrspace(1) %out, align 16
  ret i16 7
}
