; run: @stored pass=coerce-live-vectors
; check: $(frozen=%\w+) = freeze <4 x i8> %loaded
; nextln: $(word=%\w+) = bitcast <4 x i8> $frozen to i32
; check: $(carried=%\w+) = phi i32 [ $word, %then ], [ 67305985, %entry ]
; nextln: $(vector=%\w+) = bitcast i32 $carried to <4 x i8>
; nextln: store <4 x i8> $vector
; run: @stored fires=coerce-live-vectors
; not: $(=v_(lsh|bfe|perm|or))
; run: @stored disable=coerce-live-vectors quiet=coerce-live-vectors
; check: $(=v_(lsh|bfe|perm|or))
define void @stored(i1 %c, ptr addrspace(1) %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %loaded = load <4 x i8>, ptr addrspace(1) %p
  br label %join
join:
  %vector = phi <4 x i8> [ %loaded, %then ], [ <i8 1, i8 2, i8 3, i8 4>, %entry ]
  store <4 x i8> %vector, ptr addrspace(1) %p
  ret void
}

; run: @across_blocks pass=coerce-live-vectors
; check: $(padded=%\w+) = shufflevector <7 x i8> %loaded
; nextln: $(frozen=%\w+) = freeze <8 x i8> $padded
; nextln: $(words=%\w+) = bitcast <8 x i8> $frozen to <2 x i32>
; check: then:
; nextln: bitcast <2 x i32> $words to <8 x i8>
; nextln: $(vector=%\w+) = shufflevector <8 x i8>
; nextln: store <7 x i8> $vector
define void @across_blocks(i1 %c, ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %loaded = load <7 x i8>, ptr addrspace(1) %in
  br i1 %c, label %then, label %exit
then:
  store <7 x i8> %loaded, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

; The only user of the packed form is the addition in the PHI's own block, which needs SDWA to count.
; run: @header_consumes gfx803 gfx900 pass=coerce-live-vectors
; check: phi i32 [ 0, %entry ]
; not: phi <
; run: @header_consumes gfx600 quiet=coerce-live-vectors
; run: @header_consumes gfx803 gfx900 fires=coerce-live-vectors
; check: _load_dword
; not: $(=v_(lsh|bfe|perm))
; check: s_cbranch$()
define i8 @header_consumes(ptr addrspace(1) %in, i32 inreg %n) {
entry:
  br label %loop
loop:
  %sum = phi <4 x i8> [ zeroinitializer, %entry ], [ %next, %loop ]
  %i = phi i32 [ 0, %entry ], [ %step, %loop ]
  %bytes = load volatile <4 x i8>, ptr addrspace(1) %in
  %next = add <4 x i8> %sum, %bytes
  %step = add i32 %i, 1
  %again = icmp ult i32 %step, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = call i8 @llvm.vector.reduce.umax.v4i8(<4 x i8> %next)
  ret i8 %result
}

; run: @through_shuffle pass=coerce-live-vectors
; check: phi i32
define void @through_shuffle(i1 %c, <4 x i8> %a, <4 x i8> %b, ptr addrspace(1) %out) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %vector = phi <4 x i8> [ %a, %then ], [ %b, %entry ]
  %byte = extractelement <4 x i8> %vector, i32 3
  %placed = insertelement <4 x i8> zeroinitializer, i8 %byte, i32 1
  %shuffled = shufflevector <4 x i8> %placed, <4 x i8> %a, <4 x i32> <i32 1, i32 4, i32 5, i32 6>
  store <4 x i8> %shuffled, ptr addrspace(1) %out
  ret void
}

; run: @only_elements_used pass=coerce-live-vectors quiet=coerce-live-vectors
define <4 x i32> @only_elements_used(i1 %c, <4 x i8> %a, <4 x i8> %b) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %vector = phi <4 x i8> [ %a, %then ], [ %b, %entry ]
  %wide = zext <4 x i8> %vector to <4 x i32>
  ret <4 x i32> %wide
}

; The product would be packed on every trip, so %carried stays, and with it the PHIs that follow from it.
; run: @group_fails_whole pass=coerce-live-vectors quiet=coerce-live-vectors
define void @group_fails_whole(<4 x i8> %in, i32 %n, i1 %c, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %carried = phi <4 x i8> [ %in, %entry ], [ %product, %loop ]
  %i = phi i32 [ 0, %entry ], [ %step, %loop ]
  %product = mul <4 x i8> %carried, %carried
  %step = add i32 %i, 1
  %again = icmp ult i32 %step, %n
  br i1 %again, label %loop, label %after
after:
  %last = phi <4 x i8> [ %carried, %loop ]
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %vector = phi <4 x i8> [ %last, %after ], [ zeroinitializer, %then ]
  store <4 x i8> %vector, ptr addrspace(1) %out
  ret void
}

; The search starts at %outer, which could be coerced by itself, and only then meets the product.
; run: @group_fails_late gfx900 pass=coerce-live-vectors quiet=coerce-live-vectors
; check: %outer = phi <4 x i8> [ %in, %entry ], [ %inner, %latch ]
define void @group_fails_late(<4 x i8> %in, i32 inreg %n, ptr addrspace(1) %out) {
entry:
  br label %rounds
rounds:
  %outer = phi <4 x i8> [ %in, %entry ], [ %inner, %latch ]
  %round = phi i32 [ 0, %entry ], [ %next_round, %latch ]
  store <4 x i8> %outer, ptr addrspace(1) %out
  br label %squares
squares:
  %inner = phi <4 x i8> [ %outer, %rounds ], [ %product, %squares ]
  %is_first = phi i1 [ true, %rounds ], [ false, %squares ]
  %product = mul <4 x i8> %inner, %inner
  br i1 %is_first, label %squares, label %latch
latch:
  %next_round = add i32 %round, 1
  %again = icmp ult i32 %next_round, %n
  br i1 %again, label %rounds, label %exit
exit:
  ret void
}

; Sixteen bytes go round the loop in four registers, and are added without being taken apart.
; run: @sixteen_bytes gfx803 gfx900 fires=coerce-live-vectors
; check: _load_dwordx4
; not: $(=v_(lsh|bfe|perm))
; check: s_cbranch$()
; not: $(=v_(lsh|bfe|perm))
define amdgpu_kernel void @sixteen_bytes(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = getelementptr <16 x i8>, ptr addrspace(1) %in, i32 %id
  %result = getelementptr <16 x i8>, ptr addrspace(1) %out, i32 %id
  br label %loop
loop:
  %sum = phi <16 x i8> [ zeroinitializer, %entry ], [ %next, %loop ]
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %further, %loop ]
  %i = phi i32 [ 0, %entry ], [ %step, %loop ]
  %bytes = load <16 x i8>, ptr addrspace(1) %at
  %next = add <16 x i8> %sum, %bytes
  %further = getelementptr i8, ptr addrspace(1) %at, i32 1024
  %step = add i32 %i, 1
  %again = icmp ult i32 %step, %n
  br i1 %again, label %loop, label %exit
exit:
  store <16 x i8> %next, ptr addrspace(1) %result
  ret void
}

declare i8 @llvm.vector.reduce.umax.v4i8(<4 x i8>)
declare i32 @llvm.amdgcn.workitem.id.x()

; Constant bytes are packed lowest first, and a parameter where its edge starts.
; run: @constant_and_parameter gfx900 pass=coerce-live-vectors
; check: freeze <4 x i8> %v
; check: phi i32 [ 67305985, %entry ]
define void @constant_and_parameter(ptr addrspace(1) %p, <4 x i8> %v, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %bytes = phi <4 x i8> [ <i8 1, i8 2, i8 3, i8 4>, %entry ], [ %v, %then ]
  store <4 x i8> %bytes, ptr addrspace(1) %p
  ret void
}

; The padding is poison, so even a vector without any is frozen.
; run: @padded gfx900 pass=coerce-live-vectors
; check: <i32 0, i32 1, i32 2, i32 poison>
; nextln: freeze <4 x i8>
define void @padded(ptr addrspace(1) %p, <3 x i8> noundef %v, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %bytes = phi <3 x i8> [ zeroinitializer, %entry ], [ %v, %then ]
  store <3 x i8> %bytes, ptr addrspace(1) %p
  ret void
}

; A bitcast to words takes the packed form, and one to halves does not.
; run: @cast_to_words gfx900 pass=coerce-live-vectors
; check: join:
; nextln: %for_halves = phi <4 x i8>
; nextln: phi i32
define i32 @cast_to_words(i1 %c, <4 x i8> %a, <4 x i8> %b, ptr addrspace(1) %out) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %for_word = phi <4 x i8> [ %a, %then ], [ %b, %entry ]
  %for_halves = phi <4 x i8> [ %b, %then ], [ %a, %entry ]
  %halves = bitcast <4 x i8> %for_halves to <2 x half>
  store <2 x half> %halves, ptr addrspace(1) %out
  %word = bitcast <4 x i8> %for_word to i32
  ret i32 %word
}

; A product outside a loop is packed only once.
; run: @product_packed_once gfx900 pass=coerce-live-vectors
; check: $(frozen=%\w+) = freeze <4 x i8> %product
; nextln: $(word=%\w+) = bitcast <4 x i8> $frozen to i32
; check: then:
; nextln: $(vector=%\w+) = bitcast i32 $word to <4 x i8>
; nextln: store <4 x i8> $vector
define void @product_packed_once(i1 %c, <4 x i8> %a, <4 x i8> %b, ptr addrspace(1) %out) {
entry:
  %product = mul <4 x i8> %a, %b
  br i1 %c, label %then, label %exit
then:
  store <4 x i8> %product, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}

; Without a poison element there is nothing to freeze. The constant fills two words, lowest half first.
; run: @well_defined gfx900 pass=coerce-live-vectors
; not: freeze
; check: $(words=%\w+) = bitcast <4 x i16> %v to <2 x i32>
; check: phi <2 x i32> [ <i32 196607, i32 262147>, %entry ], [ $words, %then ]
define void @well_defined(ptr addrspace(1) %p, <4 x i16> noundef %v, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %halves = phi <4 x i16> [ <i16 -1, i16 2, i16 3, i16 4>, %entry ], [ %v, %then ]
  store <4 x i16> %halves, ptr addrspace(1) %p
  ret void
}

; PHIs that feed each other pass the word on as it is.
; run: @two_phis gfx900 pass=coerce-live-vectors
; check: $(word=%\w+) = bitcast <4 x i8> %in to i32
; check: $(first=%\w+) = phi i32 [ $word, %then ], [ 0, %entry ]
; check: phi i32 [ $first, %middle ], [ 0, %again ]
define void @two_phis(i1 %c, i1 %d, <4 x i8> noundef %in, ptr addrspace(1) %out) {
entry:
  br i1 %c, label %then, label %middle
then:
  br label %middle
middle:
  %first = phi <4 x i8> [ %in, %then ], [ zeroinitializer, %entry ]
  br i1 %d, label %again, label %join
again:
  br label %join
join:
  %second = phi <4 x i8> [ %first, %middle ], [ zeroinitializer, %again ]
  store <4 x i8> %second, ptr addrspace(1) %out
  ret void
}

; run: @stays_in_its_block gfx900 pass=coerce-live-vectors quiet=coerce-live-vectors
define void @stays_in_its_block(i1 %c, ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  br i1 %c, label %then, label %exit
then:
  %loaded = load <4 x i8>, ptr addrspace(1) %in
  store <4 x i8> %loaded, ptr addrspace(1) %out
  br label %exit
exit:
  ret void
}
