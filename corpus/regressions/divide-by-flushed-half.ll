; wavediff-case v1: --mcpu=gfx908 --arg=a=u16:0xbc56 --arg=b=u16:0x8049
; Every step of the division must take the denormal divisor as zero, or none.
define half @divide(half %a, half %b) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %quotient = fdiv half %a, %b
  ret half %quotient
}
