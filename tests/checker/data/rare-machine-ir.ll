; What machine IR expresses in ways of its own.
define amdgpu_kernel void @assembly(ptr addrspace(1) %data, i32 %step) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
  %kept = call i32 asm sideeffect "", "=v,0"(i32 %x)
  %mixed = call i32 asm "v_not_b32 $0, $1\0A\09v_xor_b32 $0, ${2}, $0 ; flip", "=&v,v,s"(i32 %kept, i32 %step)
  call void asm sideeffect "s_waitcnt lgkmcnt(0)\0A s_barrier", "~{memory}"()
  %field = call i32 asm "v_bfe_u32 $0, $1, $2, 0x13", "=v,v,i"(i32 %mixed, i32 3)
  %pair = call i32 asm "v_pk_add_u16 $0, $1, $2", "=v,v,v"(i32 %field, i32 %x)
  store i32 %pair, ptr addrspace(1) %at
  ret void
}

; The division is a loop, whose lane mask starts as a copy of a zero in VGPRs.
define i128 @loop_from_zero(i128 %x, i128 %y) {
  %odd = or i128 %y, 1
  %half = ashr i128 %x, 1
  %quotient = sdiv i128 %half, %odd
  ret i128 %quotient
}

@primes = internal addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]

define i32 @table(i32 %x) {
  %index = and i32 %x, 3
  %at = getelementptr i32, ptr addrspace(4) @primes, i32 %index
  %prime = load i32, ptr addrspace(4) %at
  ret i32 %prime
}

define i32 @fp8(i32 %x, i32 %old) {
  %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %x, i1 true)
  %high = extractelement <2 x float> %pair, i32 1
  %second = call float @llvm.amdgcn.cvt.f32.fp8(i32 %x, i32 1)
  %third = call float @llvm.amdgcn.cvt.f32.fp8(i32 %x, i32 2)
  %packed = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %second, float %high, i32 %old, i1 true)
  %rounded = call i32 @llvm.amdgcn.cvt.sr.fp8.f32(float %third, i32 0, i32 %packed, i32 1)
  ret i32 %rounded
}

define amdgpu_kernel void @scaled(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <8 x i32>, ptr addrspace(1) %in, i32 %id
  %any = load <8 x i32>, ptr addrspace(1) %from
  %x = extractelement <8 x i32> %any, i32 0
  %finite = and i32 %x, 1061109567
  %pair = call <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp8(i32 %finite, float 2.0, i1 true)
  %low = extractelement <2 x float> %pair, i32 0
  %third = call float @llvm.amdgcn.cvt.scalef32.f32.fp8(i32 %finite, float 1.0, i32 1)
  %nibbles = call i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32 %x, float %low, float %third, float 1.0, i32 1)
  %a = insertelement <8 x i32> zeroinitializer, i32 %nibbles, i32 0
  %sum = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32> %a, <8 x i32> %a, <4 x float> zeroinitializer, i32 4, i32 4, i32 1, i32 2122284929, i32 2, i32 2122284929)
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  store <4 x float> %sum, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @buffers_and_matrices(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %offset = shl i32 %id, 4
  %later = add i32 %offset, 9
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 800, i32 159744)
  %a = call i64 @llvm.amdgcn.raw.ptr.buffer.load.i64(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  %byte = call i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8) %buffer, i32 %later, i32 0, i32 0)
  %b = sext i8 %byte to i64
  call void @llvm.amdgcn.s.setprio(i16 1)
  %sum = call <4 x i32> @llvm.amdgcn.mfma.i32.16x16x32.i8(i64 %a, i64 %b, <4 x i32> zeroinitializer, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32> %sum, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i64 @llvm.amdgcn.raw.ptr.buffer.load.i64(ptr addrspace(8), i32, i32, i32)
declare i8 @llvm.amdgcn.raw.ptr.buffer.load.i8(ptr addrspace(8), i32, i32, i32)
declare void @llvm.amdgcn.raw.ptr.buffer.store.v4i32(<4 x i32>, ptr addrspace(8), i32, i32, i32)
declare void @llvm.amdgcn.s.setprio(i16)
declare <4 x i32> @llvm.amdgcn.mfma.i32.16x16x32.i8(i64, i64, <4 x i32>, i32, i32, i32)
declare <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32, i1)
declare float @llvm.amdgcn.cvt.f32.fp8(i32, i32)
declare i32 @llvm.amdgcn.cvt.pk.fp8.f32(float, float, i32, i1)
declare i32 @llvm.amdgcn.cvt.sr.fp8.f32(float, i32, i32, i32)
declare <2 x float> @llvm.amdgcn.cvt.scalef32.pk.f32.fp8(i32, float, i1)
declare float @llvm.amdgcn.cvt.scalef32.f32.fp8(i32, float, i32)
declare i32 @llvm.amdgcn.cvt.scalef32.pk.fp4.f32(i32, float, float, float, i32)
declare <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4.v8i32.v8i32(<8 x i32>, <8 x i32>, <4 x float>, i32, i32, i32, i32, i32, i32)
