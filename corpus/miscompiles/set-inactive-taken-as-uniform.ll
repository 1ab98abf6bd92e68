; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --arg=0=u32:0 --arg=1=u32:0x1,0x1,0x0,0x1
; source: https://github.com/llvm/llvm-project/pull/190640
; bad llc: 22
; good llc: 15 16 19
; expected: 0x64,0x64,0x0,0x64
; wrong: 0x7,0x7,0x0,0x7
; evidence: v_mov_b32 v1, 0x64; v_cndmask_b32 v1, v1, 7, s[0:1]; s_mov_b64 exec, s[0:1]; v_mov_b32 v0, v1: there is no
; v_readlane_b32, so each active lane stores its own 7 instead of the 100 held by inactive lane 2. It shows whenever
; lane 2 skips the branch and another lane takes it.
;
; set.inactive of two uniform values is taken to be uniform, so a whole-wave read of a lane
; that skipped the branch gives the active value (7) instead of the inactive one (100).
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %x.ptr, align 4
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 0, ptr addrspace(1) %dst, align 4
  %bit = and i32 %x, 1
  %taken = icmp ne i32 %bit, 0
  br i1 %taken, label %inside, label %done

inside:
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 7, i32 100)
  %picked = call i32 @llvm.amdgcn.readlane(i32 %filled, i32 2)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %picked)
  store i32 %r, ptr addrspace(1) %dst, align 4
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.readlane(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
