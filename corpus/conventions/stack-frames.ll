; Recursion under divergence, arguments on the stack, and over-aligned locals past the reach of an offset.
define i32 @descend(i32 %n, <36 x i32> %v) noinline {
entry:
  %locals = alloca [1200 x i32], align 256, addrspace(5)
  %depth = and i32 %n, 3
  %near = getelementptr i32, ptr addrspace(5) %locals, i32 %depth
  %far = getelementptr i32, ptr addrspace(5) %locals, i32 1190
  store volatile i32 %n, ptr addrspace(5) %near
  store volatile i32 %depth, ptr addrspace(5) %far
  %bottom = icmp eq i32 %depth, 0
  br i1 %bottom, label %done, label %deeper

deeper:
  %next = sub i32 %n, 1
  %w = insertelement <36 x i32> %v, i32 %n, i32 35
  %inner = call i32 @descend(i32 %next, <36 x i32> %w)
  br label %done

done:
  %below = phi i32 [ 7, %entry ], [ %inner, %deeper ]
  %a = load volatile i32, ptr addrspace(5) %near
  %b = load volatile i32, ptr addrspace(5) %far
  %last = extractelement <36 x i32> %v, i32 35
  %address = ptrtoint ptr addrspace(5) %locals to i32
  %misalignment = and i32 %address, 255
  %s1 = mul i32 %below, %a
  %s2 = add i32 %s1, %b
  %s3 = xor i32 %s2, %last
  %s4 = add i32 %s3, %misalignment
  ret i32 %s4
}
