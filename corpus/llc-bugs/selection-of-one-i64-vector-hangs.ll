; wavediff-case v1: --function=f --mcpu=gfx900 -O2 --grid=64 --block=64 --bytes=0=4096 --bytes=1=1024 --seed=121641 --runs=2
; pass: amdgpu-isel
; report: none found
; llc-22 -O2, gfx900. Instruction selection does not end on a `<1 x i64>` that is truncated and extended again, in
; another block than its load.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) noalias %out, ptr addrspace(4) %table) {
block0:
  %v23 = load <1 x i64>, ptr addrspace(4) %table, align 1
  %v35 = bitcast <1 x i64> %v23 to i64
  switch i64 %v35, label %block1 [
    i64 0, label %block2
  ]

block2:
  %v38 = trunc <1 x i64> %v23 to <1 x i32>
  %v39 = zext <1 x i32> %v38 to <1 x i64>
  store <1 x i64> %v39, ptr addrspace(1) %out, align 8
  ret void

block1:
  ret void
}
