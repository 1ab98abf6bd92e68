; wavediff-case v1: --function=k --mcpu=gfx942 --grid=128 --block=64 --arg=flag=u32:0
; pass: si-insert-waitcnts
; report: https://github.com/llvm/llvm-project/pull/178316
; The wait after a cache write-back is dropped when no other vector memory operation is pending. `buffer_wbl2 sc1` is
; followed at once by the flag's `global_store_dword ... sc1`, with no `s_waitcnt vmcnt(0)`, so the flag may be seen
; before the data. llc 19 does the same.
target triple = "amdgcn-amd-amdhsa"

; Group 0 publishes a word. Every later group that sees the flag copies the word.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %flag) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %mark = getelementptr i32, ptr addrspace(1) %flag, i32 %lane
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %first = icmp eq i32 %group, 0
  br i1 %first, label %write, label %poll

write:
  %word = add i32 %lane, 100
  store i32 %word, ptr addrspace(1) %slot
  ; The wait for this load also covers the store, so nothing is pending at the release.
  %old = load atomic i32, ptr addrspace(1) %mark syncscope("agent") monotonic, align 4
  %unset = icmp eq i32 %old, 0
  br i1 %unset, label %publish, label %done

publish:
  fence syncscope("agent") release
  store atomic i32 1, ptr addrspace(1) %mark syncscope("agent") monotonic, align 4
  br label %done

poll:
  %seen = load atomic i32, ptr addrspace(1) %mark syncscope("agent") acquire, align 4
  %ready = icmp eq i32 %seen, 1
  br i1 %ready, label %read, label %poll

read:
  %got = load i32, ptr addrspace(1) %slot
  store i32 %got, ptr addrspace(1) %res
  br label %done

done:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
