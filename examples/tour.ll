; A kernel with a divergent loop, a plain function and a shader. Try `wavediff check examples/tour.ll`.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i16 @llvm.abs.i16(i16, i1)
declare <4 x i8> @llvm.uadd.sat.v4i8(<4 x i8>, <4 x i8>)

; Each lane counts the Collatz steps from its own number, so lanes leave the loop at different times.
define amdgpu_kernel void @collatz(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %start = load i32, ptr addrspace(1) %from
  br label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %half, %even ], [ %grown, %odd ]
  %steps = phi i32 [ 0, %entry ], [ %next, %even ], [ %next, %odd ]
  %next = add i32 %steps, 1
  %arrived = icmp ule i32 %n, 1
  %tired = icmp eq i32 %steps, 200
  %stop = or i1 %arrived, %tired
  br i1 %stop, label %done, label %step

step:
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %odd, label %even

even:
  %half = lshr i32 %n, 1
  br label %loop

odd:
  %triple = mul i32 %n, 3
  %grown = add i32 %triple, 1
  br label %loop

done:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %steps, ptr addrspace(1) %to
  ret void
}

; Only the lanes whose pixel is visible take the branch.
define <4 x i8> @brighten(<4 x i8> %pixel, <4 x i8> %light) {
entry:
  %alpha = extractelement <4 x i8> %pixel, i32 3
  %visible = icmp ne i8 %alpha, 0
  br i1 %visible, label %shine, label %done

shine:
  %lit = call <4 x i8> @llvm.uadd.sat.v4i8(<4 x i8> %pixel, <4 x i8> %light)
  br label %done

done:
  %result = phi <4 x i8> [ %pixel, %entry ], [ %lit, %shine ]
  ret <4 x i8> %result
}

; All lanes share %x, so the scalar unit does the work.
define amdgpu_ps i16 @magnitude(i16 inreg %x) {
  %result = call i16 @llvm.abs.i16(i16 %x, i1 false)
  ret i16 %result
}
