; wavediff-case v1: --function=main0 --mcpu=gfx900 -O2 --grid=64 --block=64 --bytes=0=1024 --bytes=1=1024 --bytes=2=5120 --bytes=3=1024 --seed=798503 --runs=2
; pass: si-i1-copies
; report: https://github.com/llvm/llvm-project/pull/179267
; llc-22 -O2, gfx900. The divergent i1 that the outer loop carries is merged (`s_and_b64 s[..], s[..], exec`) before the
; v_cmp that defines it, so the PHI gets the mask of an earlier iteration, or an unwritten register.

define { i32, i32 } @main0(ptr addrspace(1) noalias %out, ptr addrspace(1) %in, ptr addrspace(1) %work, ptr addrspace(1) inreg %tallies, i32 inreg %key, i32 inreg %a0, { float, [2 x i1] } %a1) convergent {
block0:
  %v9 = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v10 = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %v9)
  %v11 = getelementptr [80 x i8], ptr addrspace(1) %work, i32 %v10
  %v12 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v10
  %v13 = load i32, ptr addrspace(1) %v12, align 4
  %v14 = mul i32 %v10, 16
  %v15 = getelementptr i8, ptr addrspace(1) %out, i32 %v14
  %v18 = call i32 @llvm.amdgcn.ds.swizzle(i32 %v13, i32 2770)
  %v19 = addrspacecast ptr addrspace(1) %v11 to ptr
  %v20 = addrspacecast ptr addrspace(1) %v11 to ptr
  %v21 = sext i32 %v13 to i48
  %v22 = zext i32 %v18 to i48
  %v23 = icmp sgt i48 %v21, %v22
  %v24 = select i1 %v23, ptr %v19, ptr %v20
  %v26 = getelementptr i8, ptr %v24, i64 64
  %v27 = load volatile i48, ptr %v26, align 8
  %v51 = trunc i48 %v27 to i32
  %v52 = icmp ne i32 %v51, %v18
  br label %block1

block1:
  %v29 = phi i32 [ %v18, %block0 ], [ %v50, %block3 ]
  %v30 = phi i1 [ %v52, %block0 ], [ %v53, %block3 ]
  %v76 = phi i16 [ 0, %block0 ], [ %v45, %block3 ]
  %v77 = phi i32 [ 1, %block0 ], [ %v66, %block3 ]
  store i32 %v29, ptr addrspace(1) %v15, align 16
  %v57 = getelementptr i8, ptr addrspace(1) %v15, i64 4
  store i1 %v30, ptr addrspace(1) %v57, align 4
  br label %block2

block2:
  %v34 = phi i64 [ 0, %block1 ], [ %v36, %block2 ]
  %v32 = trunc i48 %v27 to i32
  %v33 = or i32 %v18, %v32
  %v36 = add i64 %v34, 1
  %v37 = sext i32 %v29 to i64
  %v39 = and i64 %v37, 3
  %v40 = icmp ule i64 %v36, %v39
  br i1 %v40, label %block2, label %block3

block3:
  %v42 = add i32 %v33, 2147483647
  %v45 = add i16 %v76, 1
  %v47 = urem i16 %v45, 5
  %v48 = icmp sle i16 %v45, %v47
  %v50 = xor i32 %v29, %v33
  %v53 = icmp ult i32 %v29, %v33
  %v60 = getelementptr i8, ptr addrspace(1) %v15, i64 8
  store i32 %v42, ptr addrspace(1) %v60, align 8
  %v65 = mul i32 %v77, 33
  %v66 = add i32 %v65, 3
  br i1 %v48, label %block1, label %block4

block4:
  %v49 = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %v42)
  %v68 = getelementptr i8, ptr addrspace(1) %v15, i64 12
  store i32 %v49, ptr addrspace(1) %v68, align 4
  %v71 = mul i32 %v66, 33
  %v72 = add i32 %v71, 4
  %v74 = insertvalue { i32, i32 } poison, i32 %v42, 0
  %v75 = insertvalue { i32, i32 } %v74, i32 %v72, 1
  ret { i32, i32 } %v75
}

declare i32 @llvm.amdgcn.ds.swizzle(i32, i32)
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32)
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
