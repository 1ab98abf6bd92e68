; run: @low_byte pass=narrow-loads,simplify,dead-code
; check: $(byte=%\w+) = load i8, ptr addrspace(1) %in, align 4
; nextln: ret i8 $byte
; run: @low_byte fires=narrow-loads
; check: _load_ubyte
; run: @low_byte disable=narrow-loads
; check: _load_dword
define i8 @low_byte(ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %result = trunc i32 %wide to i8
  ret i8 %result
}

; run: @high_half pass=narrow-loads,simplify,dead-code
; check: $(at=%\w+) = getelementptr i8, ptr addrspace(1) %in, i32 2
; nextln: $(half=%\w+) = load i16, ptr addrspace(1) $at, align 2
; nextln: sext i16 $half to i32
; run: @high_half gfx600 gfx900
; check: _load_sshort
; sameln: offset:2
define i32 @high_half(ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %result = ashr i32 %wide, 16
  ret i32 %result
}

; run: @masked_byte pass=narrow-loads
; check: getelementptr i8, ptr addrspace(1) %in, i32 5
; nextln: load i8
; sameln: align 1
define i64 @masked_byte(ptr addrspace(1) %in) {
  %wide = load i64, ptr addrspace(1) %in, align 8
  %result = and i64 %wide, 280375465082880
  ret i64 %result
}

; run: @one_bit pass=narrow-loads,simplify,dead-code
; check: $(byte=%\w+) = load i8
; nextln: trunc i8 $byte to i1
define i1 @one_bit(ptr addrspace(1) %in) {
  %wide = load i64, ptr addrspace(1) %in, align 8
  %result = trunc i64 %wide to i1
  ret i1 %result
}

; The promise held for the old high bits, and would not for zeros.
; run: @promise_on_high_bits pass=narrow-loads fires=narrow-loads
; not: nsw
define i16 @promise_on_high_bits(ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %result = trunc nsw i32 %wide to i16
  ret i16 %result
}

; run: @one_element gfx600 gfx900 fires=narrow-loads
; check: _load_dword v0
; sameln: offset:8
define i32 @one_element(ptr addrspace(1) %in) {
  %wide = load <4 x i32>, ptr addrspace(1) %in, align 16
  %result = extractelement <4 x i32> %wide, i32 2
  ret i32 %result
}

; run: @straddles_dwords quiet=narrow-loads
define i32 @straddles_dwords(ptr addrspace(1) %in) {
  %wide = load i64, ptr addrspace(1) %in, align 8
  %middle = lshr i64 %wide, 16
  %result = trunc i64 %middle to i32
  ret i32 %result
}

; run: @also_used_whole quiet=narrow-loads
define i32 @also_used_whole(ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %low = and i32 %wide, 255
  %result = add i32 %wide, %low
  ret i32 %result
}

; run: @volatile quiet=narrow-loads
; check: _load_dword
define i8 @volatile(ptr addrspace(1) %in) {
  %wide = load volatile i32, ptr addrspace(1) %in, align 4
  %result = trunc i32 %wide to i8
  ret i8 %result
}

; run: @atomic quiet=narrow-loads
; check: _load_dword
define i8 @atomic(ptr addrspace(1) %in) {
  %wide = load atomic i32, ptr addrspace(1) %in monotonic, align 4
  %result = trunc i32 %wide to i8
  ret i8 %result
}

; run: @uniform_dword_to_i16 quiet=narrow-loads
; check: s_load_dword s$()
; not: _load_u$()
define amdgpu_kernel void @uniform_dword_to_i16(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %result = trunc i32 %wide to i16
  store i16 %result, ptr addrspace(1) %out
  ret void
}

; run: @uniform_dword_to_i8 quiet=narrow-loads
; check: s_load_dword s$()
; not: _load_u$()
define amdgpu_kernel void @uniform_dword_to_i8(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %result = trunc i32 %wide to i8
  store i8 %result, ptr addrspace(1) %out
  ret void
}

; run: @uniform_dword_to_i1 quiet=narrow-loads
; check: s_load_dword s$()
; not: _load_u$()
define amdgpu_kernel void @uniform_dword_to_i1(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = load i32, ptr addrspace(1) %in, align 4
  %result = trunc i32 %wide to i1
  store i1 %result, ptr addrspace(1) %out
  ret void
}

; run: @uniform_stops_at_a_dword pass=narrow-loads
; check: getelementptr i8, ptr addrspace(1) %in, i32 4
; nextln: load i32
; sameln: align 4
; run: @uniform_stops_at_a_dword fires=narrow-loads
; check: s_load_dword s$()
; not: _load_u$()
define amdgpu_kernel void @uniform_stops_at_a_dword(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = load i64, ptr addrspace(1) %in, align 8
  %top = lshr i64 %wide, 48
  %result = trunc i64 %top to i16
  store i16 %result, ptr addrspace(1) %out
  ret void
}

; run: @uniform_below_a_dword pass=narrow-loads
; check: load i8
define amdgpu_kernel void @uniform_below_a_dword(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %wide = load i16, ptr addrspace(1) %in, align 2
  %result = trunc i16 %wide to i8
  store i8 %result, ptr addrspace(1) %out
  ret void
}

; run: @argument_i32_to_i8
; not: _load_u$()
; check: s_load_dword$()
; not: _load_u$()
define amdgpu_kernel void @argument_i32_to_i8(ptr addrspace(1) %out, i32 %wide) {
  %result = trunc i32 %wide to i8
  store i8 %result, ptr addrspace(1) %out
  ret void
}

; run: @argument_i64_to_i1
; not: _load_u$()
; check: s_load_dword$()
; not: _load_u$()
define amdgpu_kernel void @argument_i64_to_i1(ptr addrspace(1) %out, i64 %wide) {
  %result = trunc i64 %wide to i1
  store i1 %result, ptr addrspace(1) %out
  ret void
}

; run: @argument_high_half
; not: _load_u$()
; check: s_load_dword$()
; not: _load_u$()
define amdgpu_kernel void @argument_high_half(ptr addrspace(1) %out, i64 %wide) {
  %top = lshr i64 %wide, 32
  %result = trunc i64 %top to i16
  store i16 %result, ptr addrspace(1) %out
  ret void
}

; Of a 64-bit argument, only the dword that is used is loaded.
; run: @argument_one_dword gfx803 gfx900
; not: s_load_dwordx2
; check: s_load_dword s$(=\d+), $(=s\[\d+:\d+\]), $(=(0x)?4)
; not: s_load_dwordx2
define amdgpu_kernel void @argument_one_dword(i64 %wide) {
  %top = lshr i64 %wide, 32
  %result = trunc i64 %top to i32
  store i32 %result, ptr addrspace(3) null
  ret void
}

; A shift to the left drops the high bytes, and one to the right the low ones.
; run: @shifted_both_ways gfx900 pass=narrow-loads
; check: getelementptr i8, ptr addrspace(1) %p, i32 2
; nextln: load i8
define i32 @shifted_both_ways(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %raised = shl i32 %x, 8
  %byte = lshr i32 %raised, 24
  ret i32 %byte
}

; The mask keeps only copies of the sign, which lies in the last byte.
; run: @only_the_sign gfx900 pass=narrow-loads
; check: getelementptr i8, ptr addrspace(1) %p, i32 3
; nextln: load i8
define i32 @only_the_sign(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %spread = ashr i32 %x, 16
  %copies = and i32 %spread, 16711680
  ret i32 %copies
}

; Two users want one byte each, and a third the same as the first.
; run: @three_users gfx900 pass=narrow-loads
; check: load i16, ptr addrspace(1) %p
define i32 @three_users(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %low = and i32 %x, 255
  %high = and i32 %x, 65280
  %low_again = and i32 %x, 255
  %some = mul i32 %low, %high
  %all = add i32 %some, %low_again
  ret i32 %all
}

; A whole dword would reach past the six bytes.
; run: @would_overrun gfx900 pass=narrow-loads quiet=narrow-loads
define i48 @would_overrun(ptr addrspace(1) inreg %p) {
  %x = load i48, ptr addrspace(1) %p
  %high = lshr i48 %x, 32
  ret i48 %high
}

; run: @past_the_vector gfx900 pass=narrow-loads quiet=narrow-loads
define i32 @past_the_vector(ptr addrspace(1) %p) {
  %x = load <4 x i32>, ptr addrspace(1) %p
  %none = extractelement <4 x i32> %x, i32 4
  ret i32 %none
}

; run: @middle_elements gfx900 pass=narrow-loads
; check: getelementptr i8, ptr addrspace(1) %p, i32 4
; nextln: load <2 x i32>
; sameln: align 4
; nextln: <i32 poison, i32 0, i32 1, i32 poison>
define i32 @middle_elements(ptr addrspace(1) %p) {
  %x = load <4 x i32>, ptr addrspace(1) %p, align 16
  %second = extractelement <4 x i32> %x, i32 1
  %third = extractelement <4 x i32> %x, i32 2
  %sum = add i32 %second, %third
  ret i32 %sum
}

; run: @keeps_its_hints gfx900 pass=narrow-loads
; check: load i8
; sameln: !nontemporal
define i8 @keeps_its_hints(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p, !nontemporal !{i32 1}
  %low = trunc i32 %x to i8
  ret i8 %low
}

; run: @last_half gfx900 pass=narrow-loads
; check: $(at=%\w+) = getelementptr i8, ptr addrspace(1) %p, i32 6
; nextln: $(part=%\w+) = load <1 x i16>, ptr addrspace(1) $at, align 2
; nextln: shufflevector <1 x i16> $part, <1 x i16> poison, <4 x i32> <i32 poison, i32 poison, i32 poison, i32 0>
define i16 @last_half(ptr addrspace(1) %p) {
  %x = load <4 x i16>, ptr addrspace(1) %p
  %last = extractelement <4 x i16> %x, i32 3
  ret i16 %last
}

; Neither type is made of whole bytes.
; run: @odd_widths gfx900 pass=narrow-loads quiet=narrow-loads
define i1 @odd_widths(ptr addrspace(1) %p) {
  %x = load i20, ptr addrspace(1) %p
  %bits = load <16 x i1>, ptr addrspace(1) %p
  %low = trunc i20 %x to i1
  %ninth = extractelement <16 x i1> %bits, i32 8
  %both = and i1 %low, %ninth
  ret i1 %both
}

; Only three users in a row are looked through, so the last mask is not seen.
; run: @four_deep gfx900 pass=narrow-loads
; check: load i16, ptr addrspace(1) %p
define i32 @four_deep(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %raised = shl i32 %x, 4
  %lowered = lshr i32 %raised, 4
  %half = and i32 %lowered, 65535
  %byte = and i32 %half, 255
  ret i32 %byte
}

; A shift by the width gives poison, and says nothing of which bits matter.
; run: @shifted_by_the_width gfx900 pass=narrow-loads quiet=narrow-loads
define i8 @shifted_by_the_width(ptr addrspace(1) %p, i1 %c) {
  %x = load i128, ptr addrspace(1) %p
  %gone = lshr i128 %x, 128
  %none = trunc i128 %gone to i8
  %low = trunc i128 %x to i8
  %result = select i1 %c, i8 %none, i8 %low
  ret i8 %result
}

; One mask drops the copies of the sign, and the other keeps only zeros in their place.
; run: @sign_not_needed gfx900 pass=narrow-loads
; check: $(first=%\w+) = getelementptr i8, ptr addrspace(1) %p, i32 1
; nextln: load i8, ptr addrspace(1) $first
; check: $(second=%\w+) = getelementptr i8, ptr addrspace(1) %q, i32 1
; nextln: load i8, ptr addrspace(1) $second
define i32 @sign_not_needed(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %x = load i32, ptr addrspace(1) %p
  %y = load i32, ptr addrspace(1) %q
  %signed = ashr i32 %x, 8
  %unsigned = lshr i32 %y, 8
  %byte = and i32 %signed, 255
  %ends = and i32 %unsigned, -16776961
  %sum = add i32 %byte, %ends
  ret i32 %sum
}

; The mask keeps bit 16, the sign and one copy of it.
; run: @sign_and_its_copy gfx900 pass=narrow-loads
; check: $(at=%\w+) = getelementptr i8, ptr addrspace(1) %p, i32 2
; nextln: $(half=%\w+) = load i16, ptr addrspace(1) $at
; nextln: $(wide=%\w+) = zext i16 $half to i32
; nextln: shl i32 $wide, 16
define i32 @sign_and_its_copy(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %spread = ashr i32 %x, 16
  %kept = and i32 %spread, 98305
  ret i32 %kept
}
