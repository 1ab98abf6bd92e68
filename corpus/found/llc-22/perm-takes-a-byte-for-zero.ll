; wavediff-case v1: --function=f --mcpu=gfx908 -O2 --grid=1 --block=1 --arg=0=u32:0x0,0x0,0x0,0x0,0x0,0x3d5c,0x0,0x0 --bytes=0=1024 --seed=461813 --runs=1
; pass: amdgpu-isel
; report: none found
; related: https://github.com/llvm/llvm-project/pull/198708
; llc-22 -O2, gfx908. The top byte of the result is always 0, but the selector of `v_perm_b32` is 0x00070604, which puts
; byte 0 of the operand there.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) noalias %in) {
block0:
  %v146 = getelementptr i8, ptr addrspace(1) %in, i64 21
  %v147 = load i8, ptr addrspace(1) %v146, align 1
  %v151 = icmp sgt i8 %v147, 0
  %v152 = xor i1 %v151, true
  br label %block12

block12:
  %v177 = phi i32 [ 0, %block0 ], [ %v178, %block12 ]
  %v178 = add i32 %v177, 1
  br i1 %v152, label %block12, label %block13

block13:
  %v190 = lshr i32 %v178, 8
  %v191 = lshr i32 %v190, 8
  %v192 = shl i32 %v191, 8
  %v193 = trunc i32 %v178 to i8
  %v194 = zext i8 %v193 to i32
  %v195 = or i32 %v192, %v194
  ret i32 %v195
}
