; wavediff-case v1: --function=k --mcpu=gfx900
; pass: prologepilog
; report: https://github.com/llvm/llvm-project/pull/223789
; llc-22 -O2, gfx900. To scale a frame address, `prologepilog` puts `s_lshr_b32` and `s_add_i32` between a compare and the
; `s_cselect_b32` that reads its SCC. llc-19 is right.
target triple = "amdgcn-amd-amdhsa"

; A uniform condition picks one of two stack cells, in a function that is not a kernel.
define i32 @k(i32 %x, i32 inreg %which) {
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  store volatile i32 %x, ptr addrspace(5) %a
  store volatile i32 222, ptr addrspace(5) %b
  %first = icmp slt i32 %which, 5
  %cell = select i1 %first, ptr addrspace(5) %a, ptr addrspace(5) %b
  %r = load volatile i32, ptr addrspace(5) %cell
  ret i32 %r
}
