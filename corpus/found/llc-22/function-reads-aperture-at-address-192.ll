; wavediff-case v1: --function=f --mcpu=gfx803
; pass: amdgpu-isel
; report: none found
; llc-22, gfx700 and gfx803. To make a flat pointer, a plain function loads the private aperture from offset 192 of the
; hidden arguments, but without their address: `s_mov_b64 s[4:5], 0xc0`, then `s_load_dword` from there.
define i32 @f(i32 %x) {
  %slot = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  store volatile i32 %x, ptr %flat
  %r = load volatile i32, ptr addrspace(5) %slot
  ret i32 %r
}
