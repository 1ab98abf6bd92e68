; wavediff-case v1: --function=f
; llc-22 -O2, seen on gfx900 and gfx950. `v_writelane_b32` ignores EXEC, and the function neither saves nor restores the
; register. AMDGPUUsage (non-kernel functions) says that lanes inactive at the call site are preserved in all VGPRs,
; so a caller whose lane 3 is inactive loses that lane's v0.
define i32 @f(i32 %old) {
  %new = call i32 @llvm.amdgcn.writelane.i32(i32 9, i32 3, i32 %old)
  ret i32 %new
}
