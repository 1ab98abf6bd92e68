; Other flat accesses are cut into dwords on these chips, since they may reach private memory.
; run: @whole gfx803
; check: flat_load_dwordx2
; check: flat_store_dwordx2
define void @whole(ptr %from, ptr %to) {
  %value = load atomic i64, ptr %from monotonic, align 8
  store atomic i64 %value, ptr %to monotonic, align 8
  ret void
}
