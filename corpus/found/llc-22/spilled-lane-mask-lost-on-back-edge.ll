; wavediff-case v1: --function=f --mcpu=gfx90a -O0 --arg=key=0 --arg=bound=0xfffffff7 --arg=wanted=1 --arg=mode=0 --arg=other=0 --arg=word=2
; pass: regallocfast
; report: https://github.com/llvm/llvm-project/pull/186348
; llc-22 -O0, gfx90a. A lane mask is spilled to lane 63 of one VGPR and lane 0 of a second. The loop's header,
; irr.guard1, reloads only the first before it reads both, so the mask's high word is another spill, here %word. Lane 33
; then leaves the outer loop too early.
define i32 @f(ptr addrspace(1) noalias %out, i32 inreg %key, i64 inreg %bound, ptr addrspace(4) inreg %table, i32 %wanted, i64 inreg %mode, i32 inreg %other, i32 inreg %word) {
entry:
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %offset = mul i32 %lane, 128
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %offset
  %runs = icmp slt i32 0, %wanted
  br i1 %runs, label %enter, label %skip

enter:
  %bit = and i32 %lane, 2
  %odd = icmp ne i32 %bit, 0
  br i1 %odd, label %step, label %count

count:
  %n = phi i64 [ 0, %enter ], [ %kept, %step ]
  %n.next = add i64 %n, 1
  %limit = and i64 %bound, 3
  %within = icmp sle i64 %n.next, %limit
  br i1 %within, label %step, label %test

test:
  %again = phi i1 [ false, %count ], [ %never, %step ]
  %flag = phi i1 [ false, %count ], [ %large, %step ]
  %row = phi ptr addrspace(4) [ %table, %count ], [ %chosen, %step ]
  %retries = icmp ne i64 %mode, 1
  %wide = sext i1 %flag to i32
  br i1 %retries, label %retry, label %leave

retry:
  br i1 %again, label %step, label %leave

step:
  %value = phi i32 [ -64476841, %enter ], [ %key, %count ], [ %other, %retry ]
  %kept = phi i64 [ 0, %enter ], [ %n.next, %count ], [ 0, %retry ]
  %large = icmp uge i32 %value, -64476841
  %never = trunc i64 0 to i1
  %index = and i32 %value, 1
  %chosen = getelementptr [48 x i8], ptr addrspace(4) %table, i32 %index
  br i1 %large, label %test, label %count

leave:
  %loaded = load { i16, [2 x <2 x i16>] }, ptr addrspace(4) %row, align 4
  store i32 %word, ptr addrspace(1) %to, align 8
  br label %join

skip:
  br label %join

join:
  %record = phi { i16, [2 x <2 x i16>] } [ %loaded, %leave ], [ zeroinitializer, %skip ]
  %r = phi i32 [ %wide, %leave ], [ 1, %skip ]
  store { i16, [2 x <2 x i16>] } %record, ptr addrspace(1) %to, align 16
  ret i32 %r
}

declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32)
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
