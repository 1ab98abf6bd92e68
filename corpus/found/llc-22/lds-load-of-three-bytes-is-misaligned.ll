; wavediff-case v1: --function=k --mcpu=gfx803 --grid=4 --block=4
; pass: amdgpu-isel
; report: none found
; llc-22, gfx803. A load of three bytes with `align 1` becomes `ds_read_u16` and `ds_read_u8`. Before gfx900 the first
; ignores bit 0 of its address, by CLRX's ISA documents, so at an odd address it reads the wrong bytes.
@bytes = internal addrspace(3) global [4 x i32] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %word) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(3) @bytes, i32 %id
  store volatile i32 %word, ptr addrspace(3) %slot
  %odd = getelementptr i8, ptr addrspace(3) %slot, i32 1
  %three = load <3 x i8>, ptr addrspace(3) %odd, align 1
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store <3 x i8> %three, ptr addrspace(1) %to, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
