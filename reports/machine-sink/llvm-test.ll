; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2 < %s | FileCheck %s

; wrong result in machine-sink, add, and, icmp, phi
; `out`, byte 0: expected 0x00000001 (1), got 0x00000000 (0)
; Reduced by wavediff triage. Once the fault is mended, llvm/utils/update_llc_test_checks.py writes the checks.

; CHECK-LABEL: k:
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %pow = phi i32 [ 1, %entry ], [ 0, %loop ]
  %sum = add i32 %lane, %pow
  %moved = icmp ne i32 %sum, %lane
  %more = icmp ult i32 0, %lane
  %again = and i1 %moved, %more
  br i1 %again, label %loop, label %exit

exit:
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %dst, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
