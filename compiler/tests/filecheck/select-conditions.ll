; run: @both fires=select-conditions
; check: v_cmp_$()
; nextln: v_cmp_$()
; nextln: s_and_b64
; nextln: v_cndmask_b32$()
; not: v_cndmask_b32$()
; run: @both disable=select-conditions quiet=select-conditions
; not: s_and_b64
; check: v_cndmask_b32$(=\w*) $(inner=v\d+), v4, v3,
; nextln: v_cndmask_b32$(=\w*) v0, v4, $inner,
define i32 @both(i32 %a, i32 %b, i32 %c, i32 %x, i32 %y) {
  %first = icmp slt i32 %a, %b
  %second = icmp ugt i32 %a, %c
  %condition = and i1 %first, %second
  %result = select i1 %condition, i32 %x, i32 %y
  ret i32 %result
}

; run: @either fires=select-conditions
; check: v_cmp_$()
; nextln: v_cmp_$()
; nextln: s_or_b64
; nextln: v_cndmask_b32$()
; not: v_cndmask_b32$()
; run: @either disable=select-conditions quiet=select-conditions
; not: s_or_b64
; check: v_cndmask_b32$(=\w*) $(inner=v\d+), v4, v3,
; nextln: v_cndmask_b32$(=\w*) v0, $inner, v3,
define i32 @either(i32 %a, i32 %b, i32 %c, i32 %x, i32 %y) {
  %first = icmp slt i32 %a, %b
  %second = icmp ugt i32 %a, %c
  %condition = or i1 %first, %second
  %result = select i1 %condition, i32 %x, i32 %y
  ret i32 %result
}

; run: @poison_safe fires=select-conditions
; check: s_and_b64
; nextln: v_cndmask_b32$()
; not: v_cndmask_b32$()
; run: @poison_safe pass=simplify quiet=simplify
define i32 @poison_safe(i32 %a, i32 %amount, i32 %x, i32 %y) {
  %in_range = icmp ult i32 %amount, 32
  %shifted = shl i32 %a, %amount
  %is_large = icmp sgt i32 %shifted, 7
  %condition = select i1 %in_range, i1 %is_large, i1 false
  %result = select i1 %condition, i32 %x, i32 %y
  ret i32 %result
}

; run: @nested fires=select-conditions
; check: s_and_b64
; nextln: v_cndmask_b32$()
; not: v_cndmask_b32$()
define i32 @nested(i32 %a, i32 %b, i32 %c, i32 %x, i32 %y) {
  %first = icmp slt i32 %a, %b
  %second = icmp ugt i32 %a, %c
  %inner = select i1 %second, i32 %x, i32 %y
  %result = select i1 %first, i32 %inner, i32 %y
  ret i32 %result
}

; run: @mixed fires=select-conditions
; unordered: s_cmp_$()
; unordered: v_cmp_$()
; check: v_cndmask_b32$()
; not: v_cndmask_b32$()
define i32 @mixed(i32 inreg %a, i32 %b, i32 %x, i32 %y) {
  %first = icmp slt i32 %a, 5
  %second = icmp ugt i32 %b, 9
  %condition = and i1 %first, %second
  %result = select i1 %condition, i32 %x, i32 %y
  ret i32 %result
}

; run: @uniform
; not: v_$()
; check: s_cselect_b32
; not: v_$()
define amdgpu_ps i32 @uniform(i32 inreg %a, i32 inreg %b, i32 inreg %x, i32 inreg %y) {
  %first = icmp slt i32 %a, 5
  %second = icmp ugt i32 %b, 9
  %condition = or i1 %first, %second
  %result = select i1 %condition, i32 %x, i32 %y
  ret i32 %result
}

; run: @one_condition quiet=select-conditions
; check: v_cmp_$()
; nextln: v_cndmask_b32$()
define i32 @one_condition(i32 %a, i32 %b, i32 %x, i32 %y) {
  %condition = icmp slt i32 %a, %b
  %result = select i1 %condition, i32 %x, i32 %y
  ret i32 %result
}

; The inner selects share no side with the outer one, so no conditions can be joined.
; run: @nested_apart quiet=select-conditions
define i32 @nested_apart(i1 %p, i1 %q, i1 %r, i32 %a, i32 %b, i32 %c, i32 %d) {
  %left = select i1 %q, i32 %a, i32 %b
  %right = select i1 %r, i32 %c, i32 %d
  %chosen = select i1 %p, i32 %left, i32 %right
  ret i32 %chosen
}

; run: @nested_in_the_other_side gfx900 fires=select-conditions
; check: s_or_b64 $(either=vcc|s\[\d+:\d+\]),
; nextln: v_cndmask_b32$(=\w*) v0, v4, v3, $either
; not: v_cndmask_b32$()
define i32 @nested_in_the_other_side(i32 %a, i32 %b, i32 %c, i32 %x, i32 %y) {
  %first = icmp slt i32 %a, %b
  %second = icmp ugt i32 %a, %c
  %inner = select i1 %second, i32 %x, i32 %y
  %result = select i1 %first, i32 %x, i32 %inner
  ret i32 %result
}

; Conditions are chosen as lane masks, on the scalar unit.
; run: @of_conditions gfx900 quiet=select-conditions
; not: v_cndmask_b32$()
; check: s_or_b64 $(chosen=vcc|s\[\d+:\d+\]),
; nextln: v_cndmask_b32$(=\w*) v0, 0, 1, $chosen
define i32 @of_conditions(i32 %a, i32 %b, i32 %c, i32 %d) {
  %which = icmp slt i32 %a, %b
  %first = icmp ugt i32 %a, %c
  %second = icmp eq i32 %a, %d
  %chosen = select i1 %which, i1 %first, i1 %second
  %result = zext i1 %chosen to i32
  ret i32 %result
}
