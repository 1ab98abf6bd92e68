; wavediff-case v1: --function=k --mcpu=gfx900 -O2 --llc-arg=-global-isel --arg=0=u32:0 --arg=1=u32:0x80000001,0x80000000,0x1,0x80000001
; source: https://github.com/llvm/llvm-project/pull/109986
; bad llc: 15 16 19
; good llc: 22
; expected: 0x99999999,0x1,0x99999999,0x99999999
; wrong: 0xbbbbbbbb,0x1,0xbbbbbbbb,0xbbbbbbbb
; evidence: v_cmp_gt_u32 s[2:3], v1, v2; s_and_saveexec_b64 s[4:5], vcc; v_mov_b32 v1, s2: the mask was computed with
; all lanes on and is not ANDed with the narrowed exec.
;
; A ballot inside a divergent branch, of a condition computed before the branch, must have zeros
; for the lanes that skipped it. GlobalISel copies the condition mask without clearing them.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x.ptr = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %x = load i32, ptr addrspace(1) %x.ptr, align 4
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %big = icmp ugt i32 %x, 1000000000
  %flag = zext i1 %big to i32
  store i32 %flag, ptr addrspace(1) %dst, align 4
  %bit = and i32 %x, 1
  %taken = icmp ne i32 %bit, 0
  br i1 %taken, label %inside, label %done

inside:
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %big)
  %r = trunc i64 %votes to i32
  store i32 %r, ptr addrspace(1) %dst, align 4
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i64 @llvm.amdgcn.ballot.i64(i1)
