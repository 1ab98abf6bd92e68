; wavediff-case v1: --function=f --mcpu=gfx908 -O2 --grid=64 --block=64 --bytes=0=3072 --bytes=1=1024 --seed=296960 --runs=2
; pass: instcombine
; report: none found
; bad opt: 22
; opt narrows the `readfirstlane` to the element that is used, and leaves IR in which a use comes before its definition.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) noalias %out, ptr addrspace(1) inreg noalias %in) convergent "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
block0:
  %v19 = load <2 x half>, ptr addrspace(1) %in, align 4
  %v20 = call <2 x half> @llvm.amdgcn.readfirstlane.v2f16(<2 x half> %v19)
  %v24 = bitcast <2 x half> %v20 to <2 x i16>
  %v26 = shufflevector <2 x i16> %v24, <2 x i16> poison, <2 x i32> <i32 1, i32 2>
  store <2 x i16> %v26, ptr addrspace(1) %out, align 4
  ret i32 0
}
