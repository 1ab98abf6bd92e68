; wavediff-case v1: --function=f --block=1 --arg=in=u32:0x22111111,0x33332222,0x44444433 --arg=key=1
; pass: instcombine
; report: none found
; bad opt: 22
; The load is narrowed to the one element. A vector packs `i24` in three bytes, and the new address steps by four.
target triple = "amdgcn-amd-amdhsa"

define i32 @f(ptr addrspace(1) %in, i32 noundef %key) {
  %vector = load <4 x i24>, ptr addrspace(1) %in, align 4
  %index = and i32 %key, 3
  %element = extractelement <4 x i24> %vector, i32 %index
  %r = zext i24 %element to i32
  ret i32 %r
}
