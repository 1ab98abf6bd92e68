; Selectors from 13 give a byte of ones, and name no operand.
define i32 @ones_below(i32 %a, i32 %b) {
  %result = call i32 @llvm.amdgcn.perm(i32 %a, i32 %b, i32 u0x0302ffff)
  ret i32 %result
}
