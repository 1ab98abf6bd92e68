; wavediff-case v1: --function=k --grid=128 --block=128
; pass: amdgpu-isel (not certain)
; report: https://github.com/llvm/llvm-project/pull/219991
; llc-22 -O2, gfx900. No store of this work-item comes before the load, so llc marks it `amdgpu.noclobber` and makes it
; scalar, though it follows an acquire. The fence invalidates only the vector cache, and the scalar one is not kept
; coherent with vector stores. The second wave to take the lock may thus miss the first one's count.
@lock = protected addrspace(1) global i32 0
@count = protected addrspace(1) global i32 0

define amdgpu_kernel void @k() {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %id, 63
  %is.first = icmp eq i32 %lane, 0
  br i1 %is.first, label %spin, label %done

spin:
  %held = atomicrmw xchg ptr addrspace(1) @lock, i32 1 syncscope("agent") monotonic
  %is.free = icmp eq i32 %held, 0
  br i1 %is.free, label %locked, label %spin

locked:
  fence syncscope("agent") acquire
  %old = load i32, ptr addrspace(1) @count
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) @count
  store atomic i32 0, ptr addrspace(1) @lock syncscope("agent") release, align 4
  br label %done

done:
  ret void
}
