; wavediff-case v1: --function=k --mcpu=gfx700 --llc-arg=-global-isel
; pass: regbankselect
; report: none found
; llc-22 -O2 -global-isel, gfx700, dies in the register coalescer on a call through a divergent pointer that returns a
; struct with a `<4 x i16>`. `-verify-machineinstrs` says "Virtual register defs don't dominate all uses".
target triple = "amdgcn-amd-amdhsa"

define { <4 x i16>, i32 } @a() noinline {
  ret { <4 x i16>, i32 } zeroinitializer
}

define { <4 x i16>, i32 } @b() noinline {
  ret { <4 x i16>, i32 } zeroinitializer
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  %callee = select i1 %first, ptr @a, ptr @b
  %r = call { <4 x i16>, i32 } %callee()
  %slot = getelementptr { <4 x i16>, i32 }, ptr addrspace(1) %out, i32 %id
  store { <4 x i16>, i32 } %r, ptr addrspace(1) %slot
  ret void
}
