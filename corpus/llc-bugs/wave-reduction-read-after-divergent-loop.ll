; wavediff-case v1: --mcpu=gfx950 --grid=64 --block=64
; pass: si-fold-operands
; report: https://github.com/llvm/llvm-project/pull/203256
; llc-22 folds the SGPR that holds a wave reduction into a use after the loop, past its copy to a VGPR (SIFoldOperands).
; Every lane then gets the last round's maximum, though lanes that left earlier should keep their own.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %x = uitofp i32 %lane to float
  %few = and i32 %lane, 3
  %last = xor i32 %few, 3
  br label %round

round:
  %n = phi i32 [ 0, %entry ], [ %next, %round ]
  %most = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %x, i32 0)
  %whole = fptosi float %most to i32
  %next = add i32 %n, 1
  %more = icmp ult i32 %n, %last
  br i1 %more, label %round, label %done

done:
  %res = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %whole, ptr addrspace(1) %res
  ret void
}
