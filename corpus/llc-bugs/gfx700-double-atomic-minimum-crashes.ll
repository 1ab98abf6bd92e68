; wavediff-case v1: --function=k --mcpu=gfx700 --block=1
; pass: amdgpu-isel
; report: none found
; llc-22 -O2 -mcpu=gfx700 dies of a segmentation fault in branch relaxation, when the result of this atomic is used.
define amdgpu_kernel void @k(ptr addrspace(1) %least, ptr addrspace(1) %out) {
  %old = atomicrmw fmin ptr addrspace(1) %least, double 2.0 syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  store double %old, ptr addrspace(1) %out
  ret void
}

!0 = !{}
