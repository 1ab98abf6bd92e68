; wavediff-case v1: --block=128 --function=first_guess --function=neighbours --function=widened --function=poison_elements
; The machine code of each kernel races on LDS, and no result depends on it.
@word = internal addrspace(3) global i32 poison, align 4
@rows = internal addrspace(3) global [128 x <4 x i32>] poison, align 16
@quad = internal addrspace(3) global <4 x i32> poison, align 16

; A compare-and-swap loop takes its first guess from a plain load.
define amdgpu_kernel void @first_guess(ptr addrspace(1) %out) {
  store i32 0, ptr addrspace(3) @word
  call void @meet()
  %old = atomicrmw fsub ptr addrspace(3) @word, float 1.0 monotonic
  call void @meet()
  %sum = load i32, ptr addrspace(3) @word
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; A narrow atomic swaps the whole word, while its neighbours are stored and loaded plainly.
define amdgpu_kernel void @neighbours(ptr addrspace(1) %out, i8 %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 u0x05000000, ptr addrspace(3) @word
  call void @meet()
  %is.last = icmp eq i32 %id, 127
  br i1 %is.last, label %plain, label %count
plain:
  store i8 %x, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @word, i32 1)
  br label %count
count:
  %old = atomicrmw add ptr addrspace(3) @word, i8 1 monotonic
  %top = load i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @word, i32 3)
  call void @meet()
  %all = load i32, ptr addrspace(3) @word
  %wide = zext i8 %top to i32
  %sum = add i32 %all, %wide
  call void @put(ptr addrspace(1) %out, i32 %sum)
  ret void
}

; Six bytes may be loaded as eight, of which the other wave writes the last two.
define amdgpu_kernel void @widened(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(3) @rows, i32 %id
  %row = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %id, i32 0
  store <4 x i32> %row, ptr addrspace(3) %own
  call void @meet()
  %three = load <3 x i16>, ptr addrspace(3) %own, align 8
  %partner = xor i32 %id, 64
  %fourth = getelementptr [8 x i16], ptr addrspace(3) @rows, i32 %partner, i32 3
  store i16 9, ptr addrspace(3) %fourth
  %slot = getelementptr i64, ptr addrspace(1) %out, i32 %id
  store <3 x i16> %three, ptr addrspace(1) %slot
  ret void
}

; Each work-item may store something else for the poison elements.
define amdgpu_kernel void @poison_elements(ptr addrspace(1) %out, i32 %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %vector = insertelement <4 x i32> poison, i32 %x, i32 1
  store <4 x i32> %vector, ptr addrspace(3) @quad
  call void @meet()
  %second = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @quad, i32 4)
  call void @put(ptr addrspace(1) %out, i32 %second)
  ret void
}

define internal void @meet() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define internal void @put(ptr addrspace(1) %out, i32 %value) alwaysinline {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
