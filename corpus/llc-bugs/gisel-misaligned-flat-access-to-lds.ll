; wavediff-case v1: --function=k --mcpu=gfx1010 --llc-arg=-global-isel
; pass: instruction-select
; report: none found
; llc-22 -global-isel, gfx1010 in WGP mode. LLVM's own feature `lds-misaligned-bug` says that the chip gets a flat access
; of several dwords wrong unless it is naturally aligned. The other selector splits this store; this one keeps it whole.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [3072 x i32] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %out, i64 %x) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr [3 x i32], ptr addrspace(3) @shared, i32 %lane
  %flat = addrspacecast ptr addrspace(3) %slot to ptr
  store volatile i64 %x, ptr %flat, align 4
  %low = load volatile i32, ptr %flat, align 4
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %low, ptr addrspace(1) %own
  ret void
}
