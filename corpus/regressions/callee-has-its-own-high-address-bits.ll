; The attribute holds for the callee alone, so inlining must not lose it.
define internal i64 @widen(ptr addrspace(6) %narrow) "amdgpu-32bit-address-high-bits"="0x1234" {
  %wide = addrspacecast ptr addrspace(6) %narrow to ptr addrspace(4)
  %address = ptrtoint ptr addrspace(4) %wide to i64
  ret i64 %address
}

define i64 @caller(i32 %bits) {
  %narrow = inttoptr i32 %bits to ptr addrspace(6)
  %address = call i64 @widen(ptr addrspace(6) %narrow)
  ret i64 %address
}
