; wavediff-case v1: --function=k --mcpu=gfx900
; pass: prologepilog
; report: none found
; llc-22 -O2 -mcpu=gfx900. Under a low SGPR cap llc moves the scratch resource into s[8:11], over the kernarg pointer in
; s[8:9], and adds a wave offset from s17 that the descriptor does not enable. The argument load then faults.
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) "amdgpu-num-sgpr"="14" {
  store i32 %x, ptr addrspace(1) %out
  ret void
}
