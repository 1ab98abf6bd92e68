; The low bits of the amount are a constant of 32 or more, which a single word's shift takes modulo 32.
define i32 @shift(i128 %a, i32 %x) {
  %far = and i32 %x, 64
  %amount = or i32 %far, 60
  %wide = zext i32 %amount to i128
  %shifted = lshr i128 %a, %wide
  %high = lshr i128 %shifted, 64
  %word = trunc i128 %high to i32
  %result = lshr i32 %word, 8
  ret i32 %result
}
