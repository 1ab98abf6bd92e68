; wavediff-case v1: --function=k --mcpu=gfx600 --arg=in=u16:0x7d9e,0xfc01,0x7e00,0x7c00
; The oldest chips pass a half as a float. The conversions there and back must not quiet a signalling NaN.
define internal half @same(half %x) noinline {
  ret half %x
}

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %in, i32 %lane
  %to = getelementptr half, ptr addrspace(1) %out, i32 %lane
  %x = load half, ptr addrspace(1) %from
  %y = call half @same(half %x)
  store half %y, ptr addrspace(1) %to
  ret void
}
