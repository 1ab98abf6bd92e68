; wavediff-case v1: --function=f
; pass: peephole-opt (not certain)
; report: none found
; related: https://github.com/llvm/llvm-project/pull/70274
; llc-22 -O2, gfx900. When the mask -9028 is used in another block, it becomes the 32-bit literal of one `s_mov_b64`.
; By AMDGPUOperandSyntax a b64 operand zero-extends its literal, so lanes 32 to 63 get false. llc-19 is right.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) inreg %out, i32 inreg %key) convergent {
entry:
  %mine = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 -9028)
  %odd = trunc i32 %key to i1
  br i1 %odd, label %mark, label %done

mark:
  store i32 1, ptr addrspace(1) %out
  br label %done

done:
  %r = zext i1 %mine to i32
  ret i32 %r
}
