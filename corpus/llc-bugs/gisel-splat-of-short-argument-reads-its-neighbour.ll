; wavediff-case v1: --function=k --mcpu=gfx942 --llc-arg=-global-isel
; pass: amdgpu-postlegalizer-combiner
; report: https://github.com/llvm/llvm-project/pull/185834
; llc-22 -O2 -global-isel, gfx942. The two arguments are loaded as one vector. The low half of the splat is then taken
; from the register of %key, and only the high half from that of %x. llc-19 is right.
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %key, i16 %x) {
  store i32 %key, ptr addrspace(1) %out, align 16
  %one = insertelement <2 x i16> poison, i16 %x, i32 0
  %both = shufflevector <2 x i16> %one, <2 x i16> poison, <2 x i32> zeroinitializer
  %next = getelementptr i8, ptr addrspace(1) %out, i32 16
  store <2 x i16> %both, ptr addrspace(1) %next, align 4
  ret void
}
