; wavediff-case v1: --function=k --mcpu=gfx900 --grid=2 --block=2
; pass: si-pre-allocate-wwm-regs
; report: none found
; llc-22, gfx900. The constant 100 is both the old value of a whole-wave DPP move and the PHI's input for the lanes that
; skip the branch. llc keeps all three in one VGPR, so the move, which runs with all lanes on, overwrites the PHI's
; value in the lanes that skipped it.
define amdgpu_kernel void @k(ptr addrspace(1) %out) convergent {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 0, i32 100)
  %taken = icmp ne i32 %id, 0
  br i1 %taken, label %shift, label %join

shift:
  %moved = call i32 @llvm.amdgcn.update.dpp.i32(i32 100, i32 0, i32 304, i32 15, i32 15, i1 true)
  %whole = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %moved)
  %sum = add i32 %whole, %filled
  %second = getelementptr i32, ptr addrspace(1) %to, i32 1
  store i32 %sum, ptr addrspace(1) %second
  br label %join

join:
  %r = phi i32 [ 100, %entry ], [ 0, %shift ]
  store i32 %r, ptr addrspace(1) %to
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
