; run: @elements pass=break-large-phis,simplify,dead-code
; check: join:
; nextln: phi i32 [ %x, %then ], [ 0, %entry ]
; nextln: phi i32 [ %y, %then ], [ 0, %entry ]
; not: phi
; run: @elements fires=break-large-phis
; run: @elements disable=break-large-phis quiet=break-large-phis
; run: @elements pass=break-large-phis threshold=256 quiet=break-large-phis
; check: phi <8 x i32>
; run: @elements pass=break-large-phis threshold=255 fires=break-large-phis
define void @elements(i1 %c, i32 %x, i32 %y, ptr addrspace(1) %out) {
entry:
  br i1 %c, label %then, label %join
then:
  %one = insertelement <8 x i32> poison, i32 %x, i32 0
  %two = insertelement <8 x i32> %one, i32 %y, i32 5
  store volatile i32 0, ptr addrspace(1) %out
  br label %join
join:
  %vector = phi <8 x i32> [ %two, %then ], [ zeroinitializer, %entry ]
  store <8 x i32> %vector, ptr addrspace(1) %out
  ret void
}

; run: @words_and_tail pass=break-large-phis
; check: join:
; nextln: phi <4 x i8>
; nextln: phi <4 x i8>
; nextln: phi i8
; nextln: $(last=%\w+) = phi i8
; not: phi
; check: insertelement <10 x i8> $(=%\w+), i8 $last, i32 9
define <10 x i8> @words_and_tail(i1 %c, <10 x i8> %in, i8 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %changed = insertelement <10 x i8> %in, i8 %x, i32 9
  br label %join
join:
  %vector = phi <10 x i8> [ %changed, %then ], [ %in, %entry ]
  ret <10 x i8> %vector
}

; run: @predecessor_twice pass=break-large-phis
; check: join:
; nextln: phi <2 x half> [ $(pair=%\w+), %entry ]
; sameln: [ $pair, %entry ]
; nextln: phi half
; not: phi
define <3 x half> @predecessor_twice(i32 %which, <3 x half> %in) {
entry:
  %reversed = shufflevector <3 x half> %in, <3 x half> poison, <3 x i32> <i32 2, i32 1, i32 0>
  switch i32 %which, label %other [ i32 1, label %join
                                    i32 2, label %join ]
other:
  br label %join
join:
  %vector = phi <3 x half> [ %reversed, %entry ], [ %reversed, %entry ], [ %in, %other ]
  ret <3 x half> %vector
}

; Only the inner PHI pays by itself. The pieces go round the cycle and on to the exit without a vector between.
; run: @cycle pass=break-large-phis
; not: phi <
; check: header:
; check: $(first=%\w+) = phi double
; not: phi <
; check: latch:
; nextln: phi double
; sameln: [ $first, %header ]
; not: phi <
define <2 x double> @cycle(<2 x double> %in, double %x, i32 %n) {
entry:
  br label %header
header:
  %carried = phi <2 x double> [ %in, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %step, %latch ]
  %is_third = icmp eq i32 %i, 3
  br i1 %is_third, label %change, label %latch
change:
  %changed = insertelement <2 x double> %carried, double %x, i32 1
  br label %latch
latch:
  %next = phi <2 x double> [ %changed, %change ], [ %carried, %header ]
  %step = add i32 %i, 1
  %again = icmp ult i32 %step, %n
  br i1 %again, label %header, label %exit
exit:
  %last = phi <2 x double> [ %next, %latch ]
  ret <2 x double> %last
}

; Both inputs and the user have the whole vector in hand.
; run: @whole pass=break-large-phis quiet=break-large-phis
; run: @whole pass=break-large-phis force
; not: phi <4 x i32>
; check: phi i32
define void @whole(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
entry:
  %first = load <4 x i32>, ptr addrspace(1) %a
  br i1 %c, label %then, label %join
then:
  %second = load <4 x i32>, ptr addrspace(1) %b
  br label %join
join:
  %vector = phi <4 x i32> [ %second, %then ], [ %first, %entry ]
  store <4 x i32> %vector, ptr addrspace(1) %a
  ret void
}

; run: @one_register pass=break-large-phis force threshold=0 quiet=break-large-phis
define <2 x i16> @one_register(i1 %c, <2 x i16> %in) {
entry:
  br i1 %c, label %then, label %join
then:
  %changed = insertelement <2 x i16> %in, i16 1, i32 0
  br label %join
join:
  %vector = phi <2 x i16> [ %changed, %then ], [ %in, %entry ]
  ret <2 x i16> %vector
}

; Each pair is taken from its own place in the input, and goes back to the same.
; run: @pairs_keep_their_places gfx900 pass=break-large-phis force
; check: $(low=%\w+) = shufflevector <4 x i16> %a, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; nextln: $(high=%\w+) = shufflevector <4 x i16> %a, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; check: $(first=%\w+) = phi <2 x i16> [ $low, %then ]
; nextln: $(second=%\w+) = phi <2 x i16> [ $high, %then ]
; nextln: $(front=%\w+) = shufflevector <2 x i16> $first, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; nextln: $(half=%\w+) = shufflevector <4 x i16> poison, <4 x i16> $front, <4 x i32> <i32 4, i32 5, i32 2, i32 3>
; nextln: $(back=%\w+) = shufflevector <2 x i16> $second, <2 x i16> poison, <4 x i32> <i32 poison, i32 poison, i32 0, i32 1>
; nextln: $(whole=%\w+) = shufflevector <4 x i16> $half, <4 x i16> $back, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
; nextln: ret <4 x i16> $whole
define <4 x i16> @pairs_keep_their_places(i1 %c, <4 x i16> %a, <4 x i16> %b) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %vector = phi <4 x i16> [ %a, %then ], [ %b, %entry ]
  ret <4 x i16> %vector
}

; The undefined element needs no move once it has a PHI of its own.
; run: @partly_undefined gfx900 pass=break-large-phis,simplify
; check: phi i32 [ $(=%\w+), %then ], [ 1, %entry ]
; nextln: phi i32 [ $(=%\w+), %then ], [ poison, %entry ]
define <2 x i32> @partly_undefined(i1 %c, <2 x i32> %in) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %vector = phi <2 x i32> [ %in, %then ], [ <i32 1, i32 poison>, %entry ]
  ret <2 x i32> %vector
}

; An index that is not constant needs the whole vector.
; run: @read_by_element gfx900 pass=break-large-phis
; check: join:
; nextln: %indexed = phi <2 x i32>
; nextln: phi i32
; nextln: phi i32
; not: phi
define i32 @read_by_element(i1 %c, <2 x i32> %a, <2 x i32> %b, i32 %at) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %fixed = phi <2 x i32> [ %a, %then ], [ %b, %entry ]
  %indexed = phi <2 x i32> [ %b, %then ], [ %a, %entry ]
  %second = extractelement <2 x i32> %fixed, i32 1
  %any = extractelement <2 x i32> %indexed, i32 %at
  %sum = add i32 %second, %any
  ret i32 %sum
}
