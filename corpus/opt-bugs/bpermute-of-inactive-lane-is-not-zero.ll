; wavediff-case v1: --function=f --grid=1 --block=1 --opt-arg=-passes=instcombine
; pass: instcombine
; report: none found
; bad opt: 22
; By AMD's manuals `ds_bpermute_b32` gives 0 for a source lane that is inactive, as lane 1 is here. opt folds a uniform
; value to itself, and makes a `readlane` of a uniform address, which reads that lane's register.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 4, i32 7)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
