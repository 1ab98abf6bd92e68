; wavediff-case v1: --mcpu=gfx600
; This chip passes a half as a float. Moving a denormal one must keep it, even where arithmetic would flush it.
define half @choose(i1 %first, half %a, half %b) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %chosen = select i1 %first, half %a, half %b
  ret half %chosen
}
