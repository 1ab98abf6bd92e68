; run: @uniform fires=abs16
; check: s_sext_i32_i16 $(wide=s\d+), s0
; nextln: s_abs_i32 s0, $wide
; not: $(=[sv]_\w+_\w+)
; run: @uniform disable=abs16 quiet=abs16
; not: s_abs_i32
; run: @uniform O0 quiet=abs16
define amdgpu_ps i16 @uniform(i16 inreg %x) {
  %abs = call i16 @llvm.abs.i16(i16 %x, i1 false)
  ret i16 %abs
}

; run: @negated fires=abs16
; check: s_sext_i32_i16 $(wide=s\d+), s0
; nextln: s_abs_i32 $(abs=s\d+), $wide
; nextln: s_sub_i32 s0, 0, $abs
; not: $(=[sv]_\w+_\w+)
define amdgpu_ps i16 @negated(i16 inreg %x) {
  %abs = call i16 @llvm.abs.i16(i16 %x, i1 true)
  %negated = sub i16 0, %abs
  ret i16 %negated
}

; run: @divergent gfx803 gfx900 quiet=abs16
; not: s_abs_i32
; check: v_sub_u16$(=\w*) $(negated=v\d+), 0, v0
; nextln: v_max_i16$(=\w*) v0, v0, $negated
; run: @divergent gfx600 quiet=abs16
; not: s_abs_i32
; check: v_sub_i32$()
; check: v_max_i32$()
define i16 @divergent(i16 %x) {
  %abs = call i16 @llvm.abs.i16(i16 %x, i1 false)
  ret i16 %abs
}

; run: @feeds_divergent_code fires=abs16
; check: s_abs_i32 $(abs=s\d+)
; check: v_xor_b32$(=\w*) v0, $abs, v0
define i16 @feeds_divergent_code(i16 inreg %x, i16 %y) {
  %abs = call i16 @llvm.abs.i16(i16 %x, i1 false)
  %mixed = xor i16 %abs, %y
  ret i16 %mixed
}

; The register's high half holds the rest of %word.
; run: @garbage_above fires=abs16
; check: s_sext_i32_i16 $(wide=s\d+), s0
; nextln: s_abs_i32 $(=s\d+), $wide
define amdgpu_ps i16 @garbage_above(i32 inreg %word) {
  %x = trunc i32 %word to i16
  %abs = call i16 @llvm.abs.i16(i16 %x, i1 false)
  ret i16 %abs
}

; run: @least pass=simplify
; check: ret i16 -32768
define i16 @least() {
  %abs = call i16 @llvm.abs.i16(i16 -32768, i1 false)
  ret i16 %abs
}

; run: @spelled_with_select fires=abs16
; check: s_abs_i32
define amdgpu_ps i16 @spelled_with_select(i16 inreg %x) {
  %negated = sub i16 0, %x
  %is_negative = icmp slt i16 %x, 0
  %abs = select i1 %is_negative, i16 %negated, i16 %x
  ret i16 %abs
}

declare i16 @llvm.abs.i16(i16, i1)

; With the flag, the least number is poison and any result will do; the code is the same.
; run: @least_is_poison fires=abs16
; check: s_sext_i32_i16
; nextln: s_abs_i32
define amdgpu_ps i16 @least_is_poison(i16 inreg %x) {
  %abs = call i16 @llvm.abs.i16(i16 %x, i1 true)
  ret i16 %abs
}

; The scalar instruction serves the other widths up to a dword too, which is not this optimization.
; run: @uniform_byte gfx900 quiet=abs16
; check: s_sext_i32_i8 $(wide=s\d+), s0
; nextln: s_abs_i32 s0, $wide
define amdgpu_ps i8 @uniform_byte(i8 inreg %x) {
  %abs = call i8 @llvm.abs.i8(i8 %x, i1 false)
  ret i8 %abs
}

; run: @divergent_dword gfx900 quiet=abs16
; check: v_sub_u32$(=\w*) $(negated=v\d+), 0, v0
; nextln: v_max_i32$(=\w*) v0, v0, $negated
define i32 @divergent_dword(i32 %x) {
  %abs = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %abs
}

; Both dwords are flipped by the sign, which is then subtracted.
; run: @uniform_pair gfx900 quiet=abs16
; check: s_ashr_i32 $(sign=s\d+), s1, 31
; nextln: s_xor_b32 $(low=s\d+), s0, $sign
; nextln: s_xor_b32 $(high=s\d+), s1, $sign
; nextln: s_sub_u32 s0, $low, $sign
; nextln: s_subb_u32 s1, $high, $sign
define amdgpu_ps i64 @uniform_pair(i64 inreg %x) {
  %abs = call i64 @llvm.abs.i64(i64 %x, i1 false)
  ret i64 %abs
}

declare i8 @llvm.abs.i8(i8, i1)
declare i32 @llvm.abs.i32(i32, i1)
declare i64 @llvm.abs.i64(i64, i1)
