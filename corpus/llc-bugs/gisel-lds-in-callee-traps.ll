; wavediff-case v1: --function=k --llc-arg=-global-isel
; pass: legalizer
; report: none found
; llc-22 -global-isel, gfx900. The variable has been given its address, and the other selector uses it. This one warns
; of LDS in a function that is no kernel, exits with status 0, and puts `s_trap` in the callee.
@shared = internal addrspace(3) global i32 poison

define internal i32 @exchange(i32 %x) noinline {
  store volatile i32 %x, ptr addrspace(3) @shared
  %y = load volatile i32, ptr addrspace(3) @shared
  ret i32 %y
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @exchange(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  ret void
}
