; Most machine passes that cannot be skipped have something to change here. The tests spoil the constant 12345.
define i32 @k(i32 %x, i32 %n, i64 %w, ptr addrspace(1) noalias %out) {
entry:
  %cell = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %cell
  %low = icmp ult i32 %x, %n
  br i1 %low, label %then, label %join
then:
  %back = load volatile i32, ptr addrspace(5) %cell
  %odd = trunc i32 %back to i1
  %sum = add i64 %w, 77
  store i64 %sum, ptr addrspace(1) %out
  br label %join
join:
  %flag = phi i1 [ %odd, %then ], [ true, %entry ]
  %value = phi i32 [ %back, %then ], [ %n, %entry ]
  %picked = select i1 %flag, i32 %value, i32 %x
  %r = xor i32 %picked, 12345
  ret i32 %r
}
