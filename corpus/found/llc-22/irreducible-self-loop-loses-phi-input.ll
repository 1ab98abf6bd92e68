; wavediff-case v1: --function=f -O0
; pass: fix-irreducible
; report: none found
; related: https://github.com/llvm/llvm-project/pull/132954
; llc-22 -O0, gfx900: the code never ends. An entry of an irreducible cycle also loops to itself. `fix-irreducible`
; leaves its PHI with inputs from the wrong blocks, which `opt-22 -passes=fix-irreducible` reports as a broken module.
; llc does not verify there, and the counter's new value is lost.
define amdgpu_kernel void @f(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %a, label %b
a:
  %i = phi i32 [ 0, %entry ], [ %j.next, %b ], [ %i.next, %a ]
  %i.next = add i32 %i, 1
  %stay = icmp ule i32 %i.next, 2
  br i1 %stay, label %a, label %b
b:
  %j = phi i32 [ 0, %entry ], [ %i.next, %a ]
  %j.next = add i32 %j, 1
  %again = icmp ule i32 %j.next, 2
  br i1 %again, label %a, label %exit
exit:
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %j.next, ptr addrspace(1) %p
  ret void
}
