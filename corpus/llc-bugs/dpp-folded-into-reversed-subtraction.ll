; wavediff-case v1: --function=f
; pass: gcn-dpp-combine
; llc-22 folds the move into v_subrev_u32_dpp as its first source, but that opcode moves its second across lanes.
; source: https://github.com/llvm/llvm-project/pull/216835
target triple = "amdgcn-amd-amdhsa"

define i32 @f(i32 %x, i32 %y) {
  %neighbour = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %y, i32 177, i32 15, i32 15, i1 true)
  %r = sub i32 %x, %neighbour
  ret i32 %r
}

declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
