; wavediff-case v1: --function=f --mcpu=gfx900 -O2 --grid=1 --block=1 --arg=0=u32:0x0 --arg=1=u32:0x0 --arg=2=u32:0x0 --arg=3=u32:0x0 --bytes=0=1024 --bytes=1=5120 --seed=446319 --runs=1
; pass: virtregrewriter
; report: none found
; llc-22 -O2, gfx900. In the loop that serves a call through a divergent pointer, the copy of the high word of %in to v1
; is missing. The callee gets the high word of its own address there.
target triple = "amdgcn-amd-amdhsa"
@table1 = internal addrspace(4) constant [2 x ptr] [ptr @callee3, ptr @callee4], align 8

define internal coldcc void @callee3(ptr addrspace(1) %in, ptr addrspace(1) %lent, i1 zeroext %a0) noinline {
block0:
  br label %block2

block2:
  %v98 = load i32, ptr addrspace(1) %in, align 4
  %v101 = icmp ugt i32 4, %v98
  br i1 %v101, label %block3, label %block2

block3:
  ret void
}

define internal coldcc void @callee4(ptr addrspace(1) %in, ptr addrspace(1) %lent, i1 zeroext %a0) noinline {
block0:
  ret void
}

define i32 @f(ptr addrspace(1) noalias %in, ptr addrspace(1) %work, i16 signext %a5, i32 inreg %a8) convergent {
block0:
  %v8 = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 0)
  %v18 = getelementptr [4 x i8], ptr addrspace(1) %work, i16 %a5
  %v19 = load i32, ptr addrspace(1) %v18, align 4
  %v30 = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %work, i16 0, i64 4080, i32 163756)
  %v33 = load i64, ptr addrspace(1) %in, align 8
  %v35 = call i64 @llvm.amdgcn.raw.ptr.buffer.atomic.smax.i64(i64 %v33, ptr addrspace(8) %v30, i32 %v19, i32 0, i32 2)
  call coldcc void @callee3(ptr addrspace(1) %in, ptr addrspace(1) %work, i1 zeroext true)
  %v52 = getelementptr ptr, ptr addrspace(4) @table1, i32 %v8
  %v53 = load ptr, ptr addrspace(4) %v52, align 8
  call coldcc void %v53(ptr addrspace(1) %in, ptr addrspace(1) %work, i1 zeroext true)
  ret i32 %a8
}
