; The second i24 lies inside the seven bytes, although two whole strides do not.
define i24 @choose(i24 %a, i24 %b, i1 %second) {
  %pair = alloca [7 x i8], align 4, addrspace(5)
  %last = getelementptr i24, ptr addrspace(5) %pair, i32 1
  store i24 %a, ptr addrspace(5) %pair
  store i24 %b, ptr addrspace(5) %last
  %index = zext i1 %second to i32
  %chosen = getelementptr i24, ptr addrspace(5) %pair, i32 %index
  %value = load i24, ptr addrspace(5) %chosen
  ret i24 %value
}
