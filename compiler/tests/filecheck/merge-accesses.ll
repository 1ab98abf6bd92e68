; run: @stores gfx900 gfx942 fires=merge-accesses
; check: global_store_dwordx3
; not: global_store$()
; run: @stores gfx900 disable=merge-accesses quiet=merge-accesses
; not: global_store_dwordx$()
define void @stores(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c) {
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %third
  store i32 %a, ptr addrspace(1) %out
  store i32 %b, ptr addrspace(1) %second
  ret void
}

; run: @constant_bytes gfx900 fires=merge-accesses
; check: 0x201
; check: global_store_short
; not: global_store$()
define void @constant_bytes(ptr addrspace(1) %out) {
  %second = getelementptr i8, ptr addrspace(1) %out, i64 1
  store i8 2, ptr addrspace(1) %second
  store i8 1, ptr addrspace(1) %out, align 2
  ret void
}

; run: @load_between_stores quiet=merge-accesses
define i32 @load_between_stores(ptr addrspace(1) %out, ptr addrspace(1) %maybe_out, i32 %a) {
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %a, ptr addrspace(1) %out
  %seen = load i32, ptr addrspace(1) %maybe_out
  store i32 %a, ptr addrspace(1) %second
  ret i32 %seen
}

; run: @volatile_stores quiet=merge-accesses
define void @volatile_stores(ptr addrspace(3) %out, i32 %a) {
  %second = getelementptr i32, ptr addrspace(3) %out, i32 1
  store volatile i32 %a, ptr addrspace(3) %out
  store volatile i32 %a, ptr addrspace(3) %second
  ret void
}

; run: @loads gfx900 fires=merge-accesses
; check: global_load_dwordx4
; not: global_load$()
define i32 @loads(ptr addrspace(1) %in) {
  %at1 = getelementptr i32, ptr addrspace(1) %in, i64 1
  %at2 = getelementptr i32, ptr addrspace(1) %in, i64 2
  %at3 = getelementptr i32, ptr addrspace(1) %in, i64 3
  %d = load i32, ptr addrspace(1) %at3
  %a = load i32, ptr addrspace(1) %in
  %c = load i32, ptr addrspace(1) %at2
  %b = load i32, ptr addrspace(1) %at1
  %ab = sub i32 %a, %b
  %cd = lshr i32 %c, 3
  %abc = xor i32 %ab, %cd
  %result = sub i32 %abc, %d
  ret i32 %result
}

; run: @store_between_loads quiet=merge-accesses
define i32 @store_between_loads(ptr addrspace(1) %in, ptr addrspace(1) %maybe_in) {
  %second = getelementptr i32, ptr addrspace(1) %in, i64 1
  %a = load i32, ptr addrspace(1) %in
  store i32 7, ptr addrspace(1) %maybe_in
  %b = load i32, ptr addrspace(1) %second
  %result = sub i32 %a, %b
  ret i32 %result
}

; run: @lds_pairs gfx803 gfx900 fires=merge-accesses
; check: ds_read2_b32
; sameln: offset1:9
; check: ds_write2st64_b32
; sameln: offset0:8 offset1:1
define i32 @lds_pairs(ptr addrspace(3) %lds, i32 %x) {
  %at9 = getelementptr i32, ptr addrspace(3) %lds, i32 9
  %at64 = getelementptr i32, ptr addrspace(3) %lds, i32 64
  %at512 = getelementptr i32, ptr addrspace(3) %lds, i32 512
  %b = load i32, ptr addrspace(3) %at9
  %a = load i32, ptr addrspace(3) %lds
  %result = sub i32 %a, %b
  store i32 %x, ptr addrspace(3) %at512
  store i32 %a, ptr addrspace(3) %at64
  ret i32 %result
}

; run: @copy gfx900 fires=direct-copies
; check: global_load_dwordx4
; run: @copy gfx900 disable=direct-copies quiet=direct-copies
; not: global_load$()
define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %words = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %words, ptr addrspace(1) %out
  ret void
}

; run: @across_wave_barrier quiet=merge-accesses
define void @across_wave_barrier(ptr addrspace(3) %lds, i32 %a, i32 %b) {
  %third = getelementptr i32, ptr addrspace(3) %lds, i32 2
  store i32 %a, ptr addrspace(3) %lds
  call void @llvm.amdgcn.wave.barrier()
  store i32 %b, ptr addrspace(3) %third
  ret void
}
