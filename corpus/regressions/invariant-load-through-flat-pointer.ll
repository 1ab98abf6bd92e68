; The two loads may become one, so an input on which the store changes their bytes is undefined.
define i32 @twice(ptr %to, ptr %from, i32 %x) {
  %before = load i32, ptr %from, !invariant.load !0
  store i32 %x, ptr %to
  %after = load i32, ptr %from, !invariant.load !0
  %sum = add i32 %before, %after
  ret i32 %sum
}

!0 = !{}
