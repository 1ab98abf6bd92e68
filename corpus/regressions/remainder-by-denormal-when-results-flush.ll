; wavediff-case v1: --arg=x=8388608 --arg=y=3
; Where only results are flushed, the multiples of a denormal divisor are zero. Taking them away must not go on forever.
define amdgpu_kernel void @remainder(ptr addrspace(1) %out, i32 %x, i32 %y) "denormal-fp-math-f32"="preserve-sign,ieee" {
  %dividend = bitcast i32 %x to float
  %divisor = bitcast i32 %y to float
  %rest = frem float %dividend, %divisor
  store float %rest, ptr addrspace(1) %out
  ret void
}
