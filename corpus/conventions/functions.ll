; Arguments and results of plain functions. Each result depends on the arguments that are hardest to place.

define i32 @narrow(i1 %a, i8 %b, i16 %c, i8 signext %d, i16 zeroext %e) {
  %wide.a = zext i1 %a to i32
  %wide.b = zext i8 %b to i32
  %wide.c = sext i16 %c to i32
  %wide.d = sext i8 %d to i32
  %wide.e = zext i16 %e to i32
  %ab = add i32 %wide.a, %wide.b
  %abc = xor i32 %ab, %wide.c
  %abcd = sub i32 %abc, %wide.d
  %all = mul i32 %abcd, %wide.e
  ret i32 %all
}

define signext i8 @extended_result(i32 %x) {
  %low = trunc i32 %x to i8
  ret i8 %low
}

define { <3 x i16>, i65, <3 x i8>, <2 x i1> } @odd_shapes(<2 x i1> %a, <3 x i8> %b, i65 %c, <3 x i16> %d) {
  %1 = insertvalue { <3 x i16>, i65, <3 x i8>, <2 x i1> } poison, <3 x i16> %d, 0
  %2 = insertvalue { <3 x i16>, i65, <3 x i8>, <2 x i1> } %1, i65 %c, 1
  %3 = insertvalue { <3 x i16>, i65, <3 x i8>, <2 x i1> } %2, <3 x i8> %b, 2
  %4 = insertvalue { <3 x i16>, i65, <3 x i8>, <2 x i1> } %3, <2 x i1> %a, 3
  ret { <3 x i16>, i65, <3 x i8>, <2 x i1> } %4
}

define <3 x half> @halves(half %a, <3 x half> %b) {
  %result = insertelement <3 x half> %b, half %a, i32 1
  ret <3 x half> %result
}

define i64 @on_the_stack([30 x i32] %filler, i64 %split, i8 %byte, ptr addrspace(5) byval(i64) align 16 %copy, i64 %last) {
  %copied = load i64, ptr addrspace(5) %copy
  %wide = zext i8 %byte to i64
  %a = add i64 %split, %wide
  %b = xor i64 %a, %copied
  %c = sub i64 %b, %last
  ret i64 %c
}

define i32 @in_sgprs(i32 %x, i64 inreg %y, [20 x i32] inreg %overflowing) {
  %low = trunc i64 %y to i32
  %last = extractvalue [20 x i32] %overflowing, 19
  %a = add i32 %x, %low
  %b = xor i32 %a, %last
  ret i32 %b
}

define [33 x i32] @result_in_memory(i32 %x) {
  %result = insertvalue [33 x i32] zeroinitializer, i32 %x, 32
  ret [33 x i32] %result
}

define void @through_every_space(ptr addrspace(5) %private, ptr addrspace(3) %lds, ptr addrspace(4) %table) {
  %global = load ptr addrspace(1), ptr addrspace(4) %table
  %a = load i32, ptr addrspace(1) %global
  %b = load i32, ptr addrspace(5) %private
  store i32 %a, ptr addrspace(5) %private
  store i32 %b, ptr addrspace(3) %lds
  ret void
}
