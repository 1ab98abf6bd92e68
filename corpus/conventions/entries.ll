; Arguments and results of kernels and shaders.

@total = addrspace(1) global i32 7
@elsewhere = external addrspace(1) global [4 x i32]

define amdgpu_kernel void @padded(i8 %a, <3 x i32> %b, i1 %c, ptr addrspace(4) byref(i16) align 64 %d, ptr addrspace(1) %out) {
  %wide.a = zext i8 %a to i32
  %last = extractelement <3 x i32> %b, i32 2
  %behind = load i16, ptr addrspace(4) %d
  %wide.d = zext i16 %behind to i32
  %chosen = select i1 %c, i32 %wide.a, i32 %wide.d
  %sum = add i32 %chosen, %last
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @variables(i32 %x) {
  %from = getelementptr i32, ptr addrspace(1) @elsewhere, i32 2
  %value = load i32, ptr addrspace(1) %from
  %sum = add i32 %value, %x
  store i32 %sum, ptr addrspace(1) @total
  ret void
}

define amdgpu_kernel void @lds_result(ptr addrspace(3) %out, i64 %x) {
  store i64 %x, ptr addrspace(3) %out
  ret void
}

define amdgpu_ps float @unused_input(<2 x float> %unused, i32 inreg %skipped, float %x) {
  ret float %x
}

define amdgpu_vs { float, i64 } @both_files(i32 inreg %a, i64 inreg %unaligned, float %x) {
  %1 = insertvalue { float, i64 } poison, float %x, 0
  %2 = insertvalue { float, i64 } %1, i64 %unaligned, 1
  ret { float, i64 } %2
}
