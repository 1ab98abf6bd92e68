; wavediff-case v1: --function=f
; pass: load-store-vectorizer
; report: https://github.com/llvm/llvm-project/issues/37865
; llc-22 -O2, gfx900. The second load's address depends on the first load, but is known to lie just before it. The load
; and store vectorizer tries to merge the two, and never ends.
target triple = "amdgcn-amd-amdhsa"

define i64 @f(ptr addrspace(3) %base) {
  %high = getelementptr i8, ptr addrspace(3) %base, i32 16
  %first = load i64, ptr addrspace(3) %high, align 16
  %even = shl i64 %first, 1
  %zero = and i64 %even, 1
  %index = add i64 %zero, -64
  %far = getelementptr [8 x i8], ptr addrspace(3) %base, i64 %index
  %low = getelementptr i8, ptr addrspace(3) %far, i32 520
  %second = load i64, ptr addrspace(3) %low, align 8
  ret i64 %second
}
