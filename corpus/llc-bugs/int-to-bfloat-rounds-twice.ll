; wavediff-case v1: --function=f
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/210207
; llc-22 converts an integer to float and that to bfloat, so a value just above a tie is rounded down.
target triple = "amdgcn-amd-amdhsa"

define bfloat @f(i32 %low) {
  %byte = and i32 %low, 127
  %x = or i32 %byte, u0x80800001
  %r = uitofp i32 %x to bfloat
  ret bfloat %r
}
