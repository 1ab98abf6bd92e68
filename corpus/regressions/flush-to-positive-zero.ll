; The hardware flushes a negative denormal to -0.0, so it must not flush in this mode.
define float @in_function(float %a) "denormal-fp-math"="positive-zero,positive-zero" {
  %tiny = fmul float %a, 0x3810000000000000
  ret float %tiny
}

define amdgpu_kernel void @in_kernel(ptr addrspace(1) %out, float %a) "denormal-fp-math"="positive-zero,positive-zero" {
  %tiny = fmul float %a, 0x3810000000000000
  store float %tiny, ptr addrspace(1) %out
  ret void
}
