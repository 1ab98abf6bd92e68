; wavediff-case v1: --function=f --block=1 --opt-arg=-passes=amdgpu-uniform-intrinsic-combine
; pass: amdgpu-uniform-intrinsic-combine
; report: https://github.com/llvm/llvm-project/pull/190640
; bad opt: 22
; `set.inactive` of two constants is taken to be uniform, so the `readlane` is dropped. In whole-wave mode lane 15 is
; inactive and holds 7, and the result becomes the active lane's 0.
define i32 @f() convergent {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 0, i32 7)
  %other = call i32 @llvm.amdgcn.readlane(i32 %filled, i32 15)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %other)
  ret i32 %result
}

declare i32 @llvm.amdgcn.readlane(i32, i32)
declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.strict.wwm.i32(i32)
