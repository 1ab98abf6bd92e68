; wavediff-case v1: --function=f --mcpu=gfx1151 --wave-size=32 -O3 --grid=32 --block=32 --arg=0=u32:0x0 --arg=1=u32:0xbe073393,0x0 --arg=2=u32:0x0 --bytes=0=1024 --bytes=1=1024 --runs=1
; pass: finalize-isel
; report: none found
; llc-22, gfx1151. One uniform truth value is a VALU compare, with a bit for each active lane, and the other is -1. llc
; takes SCC from their `s_xor_b32`. Under a partial EXEC the inactive lanes make that true, though both values are.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %key) "amdgpu-flat-work-group-size"="32,32" !reqd_work_group_size !{i32 32, i32 1, i32 1} {
block0:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v54 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v6
  %v61 = load half, ptr addrspace(1) %v54, align 4
  %v64 = fcmp ugt half %v61, 0xH0000
  br i1 %v64, label %block2, label %block1

block1:
  %v67 = trunc i32 %key to i16
  %v68 = bitcast i16 %v67 to half
  %v70 = call i1 @llvm.is.fpclass.f16(half %v68, i32 601)
  %v78 = fcmp one half %v68, 0xH0400
  %v79 = xor i1 %v70, %v78
  %v116 = zext i1 %v79 to i32
  %v119 = add i32 1, %v116
  store i32 %v119, ptr addrspace(1) %out, align 4
  ret void

block2:
  ret void
}
