; wavediff-case v1: --function=image_filter --grid=32,4 --block=16,4 --arg=3=29 --arg=4=37 --arg=5=10 --arg=6=48
; ModuleID = 'image_filter.cl'
source_filename = "image_filter.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
define protected amdgpu_kernel void @image_filter(ptr addrspace(1) noalias noundef readonly align 16 captures(none) %0, ptr addrspace(1) noalias noundef writeonly align 16 captures(none) %1, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %2, i32 noundef %3, i32 noundef %4, i32 noundef %5, i8 noundef %6) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !14)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !17)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19)
  %8 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %9 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %10 = getelementptr inbounds nuw i8, ptr addrspace(4) %9, i64 12
  %11 = load i16, ptr addrspace(4) %10, align 4, !range !21, !invariant.load !22, !noalias !23, !noundef !22
  %12 = zext nneg i16 %11 to i32
  %13 = mul i32 %8, %12
  %14 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %15 = add i32 %13, %14
  %16 = tail call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %17 = getelementptr inbounds nuw i8, ptr addrspace(4) %9, i64 14
  %18 = load i16, ptr addrspace(4) %17, align 2, !range !21, !invariant.load !22, !noalias !23, !noundef !22
  %19 = zext nneg i16 %18 to i32
  %20 = mul i32 %16, %19
  %21 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y()
  %22 = add i32 %20, %21
  %23 = mul i32 %22, %5
  %24 = icmp slt i32 %15, %3
  %25 = icmp slt i32 %23, %4
  %26 = select i1 %24, i1 %25, i1 false
  br i1 %26, label %27, label %111

27:                                               ; preds = %7
  %28 = add nsw i32 %23, %5
  %29 = tail call i32 @llvm.smin.i32(i32 %28, i32 %4)
  %30 = icmp sgt i32 %5, 0
  br i1 %30, label %31, label %44

31:                                               ; preds = %27
  %32 = mul nsw i32 %23, %3
  %33 = add nsw i32 %32, %15
  %34 = sext i32 %33 to i64
  %35 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %0, i64 %34
  %36 = load <16 x i8>, ptr addrspace(1) %35, align 16, !tbaa !24, !alias.scope !14, !noalias !25, !amdgpu.noclobber !22
  %37 = tail call i32 @llvm.smax.i32(i32 %23, i32 1)
  %38 = add nsw i32 %37, -1
  %39 = mul nsw i32 %38, %3
  %40 = add nsw i32 %39, %15
  %41 = sext i32 %40 to i64
  %42 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %0, i64 %41
  %43 = load <16 x i8>, ptr addrspace(1) %42, align 16, !tbaa !24, !alias.scope !14, !noalias !25, !amdgpu.noclobber !22
  br label %50

44:                                               ; preds = %100, %27
  %45 = phi <4 x i8> [ zeroinitializer, %27 ], [ %101, %100 ]
  %46 = mul i32 %22, %3
  %47 = add i32 %46, %15
  %48 = zext i32 %47 to i64
  %49 = getelementptr inbounds nuw <4 x i8>, ptr addrspace(1) %2, i64 %48
  store <4 x i8> %45, ptr addrspace(1) %49, align 4, !tbaa !24, !alias.scope !19, !noalias !26
  br label %111

50:                                               ; preds = %31, %100
  %51 = phi <16 x i8> [ %52, %100 ], [ %43, %31 ]
  %52 = phi <16 x i8> [ %65, %100 ], [ %36, %31 ]
  %53 = phi <16 x i8> [ %102, %100 ], [ %36, %31 ]
  %54 = phi <4 x i8> [ %101, %100 ], [ zeroinitializer, %31 ]
  %55 = phi i32 [ %56, %100 ], [ %23, %31 ]
  %56 = add nsw i32 %55, 1
  %57 = icmp slt i32 %56, %4
  br i1 %57, label %58, label %64

58:                                               ; preds = %50
  %59 = mul nsw i32 %56, %3
  %60 = add nsw i32 %59, %15
  %61 = sext i32 %60 to i64
  %62 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %0, i64 %61
  %63 = load <16 x i8>, ptr addrspace(1) %62, align 16, !tbaa !24, !alias.scope !14, !noalias !25, !amdgpu.noclobber !22
  br label %64

64:                                               ; preds = %58, %50
  %65 = phi <16 x i8> [ %63, %58 ], [ %52, %50 ]
  %66 = tail call <16 x i8> @llvm.umin.v16i8(<16 x i8> %51, <16 x i8> %52)
  %67 = tail call <16 x i8> @llvm.umax.v16i8(<16 x i8> %51, <16 x i8> %52)
  %68 = tail call <16 x i8> @llvm.umin.v16i8(<16 x i8> %67, <16 x i8> %65)
  %69 = tail call <16 x i8> @llvm.umax.v16i8(<16 x i8> %66, <16 x i8> %68)
  %70 = shufflevector <16 x i8> %69, <16 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %71 = shufflevector <16 x i8> %53, <16 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %72 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %70, <4 x i8> %71)
  %73 = tail call <4 x i8> @llvm.umin.v4i8(<4 x i8> %70, <4 x i8> %71)
  %74 = sub <4 x i8> %72, %73
  %75 = extractelement <4 x i8> %74, i64 0
  %76 = icmp ugt i8 %75, %6
  %77 = extractelement <4 x i8> %74, i64 1
  %78 = icmp ugt i8 %77, %6
  %79 = select i1 %76, i1 %78, i1 false
  br i1 %79, label %100, label %80

80:                                               ; preds = %64
  %81 = zext <16 x i8> %53 to <16 x i16>
  %82 = mul nuw nsw <16 x i16> %81, splat (i16 3)
  %83 = zext <16 x i8> %69 to <16 x i16>
  %84 = add nuw nsw <16 x i16> %82, splat (i16 2)
  %85 = add nuw nsw <16 x i16> %84, %83
  %86 = lshr <16 x i16> %85, splat (i16 2)
  %87 = trunc nuw <16 x i16> %86 to <16 x i8>
  %88 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %89 = trunc nuw <4 x i16> %88 to <4 x i8>
  %90 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %91 = trunc nuw <4 x i16> %90 to <4 x i8>
  %92 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %89, <4 x i8> %91)
  %93 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 8, i32 9, i32 10, i32 11>
  %94 = trunc nuw <4 x i16> %93 to <4 x i8>
  %95 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 12, i32 13, i32 14, i32 15>
  %96 = trunc nuw <4 x i16> %95 to <4 x i8>
  %97 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %94, <4 x i8> %96)
  %98 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %92, <4 x i8> %97)
  %99 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %54, <4 x i8> %98)
  br label %100

100:                                              ; preds = %80, %64
  %101 = phi <4 x i8> [ %99, %80 ], [ %54, %64 ]
  %102 = phi <16 x i8> [ %87, %80 ], [ %69, %64 ]
  %103 = tail call <16 x i8> @llvm.usub.sat.v16i8(<16 x i8> %52, <16 x i8> %102)
  %104 = tail call <16 x i8> @llvm.uadd.sat.v16i8(<16 x i8> %52, <16 x i8> %103)
  %105 = shufflevector <16 x i8> %104, <16 x i8> %52, <16 x i32> <i32 2, i32 1, i32 0, i32 19, i32 6, i32 5, i32 4, i32 23, i32 10, i32 9, i32 8, i32 27, i32 14, i32 13, i32 12, i32 31>
  %106 = mul nsw i32 %55, %3
  %107 = add nsw i32 %106, %15
  %108 = sext i32 %107 to i64
  %109 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %1, i64 %108
  store <16 x i8> %105, ptr addrspace(1) %109, align 16, !tbaa !24, !alias.scope !17, !noalias !27
  %110 = icmp slt i32 %56, %29
  br i1 %110, label %50, label %44

111:                                              ; preds = %7, %44
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_image_filter(ptr addrspace(1) noalias noundef readonly align 16 captures(none) %0, ptr addrspace(1) noalias noundef writeonly align 16 captures(none) %1, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %2, i32 noundef %3, i32 noundef %4, i32 noundef %5, i8 noundef zeroext %6) local_unnamed_addr #1 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %8 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %9 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %10 = getelementptr inbounds nuw i8, ptr addrspace(4) %9, i64 12
  %11 = load i16, ptr addrspace(4) %10, align 4, !range !21, !invariant.load !22, !noundef !22
  %12 = zext nneg i16 %11 to i32
  %13 = mul i32 %8, %12
  %14 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %15 = add i32 %13, %14
  %16 = tail call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %17 = getelementptr inbounds nuw i8, ptr addrspace(4) %9, i64 14
  %18 = load i16, ptr addrspace(4) %17, align 2, !range !21, !invariant.load !22, !noundef !22
  %19 = zext nneg i16 %18 to i32
  %20 = mul i32 %16, %19
  %21 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y()
  %22 = add i32 %20, %21
  %23 = mul i32 %22, %5
  %24 = icmp slt i32 %15, %3
  %25 = icmp slt i32 %23, %4
  %26 = select i1 %24, i1 %25, i1 false
  br i1 %26, label %27, label %111

27:                                               ; preds = %7
  %28 = add nsw i32 %23, %5
  %29 = tail call i32 @llvm.smin.i32(i32 %28, i32 %4)
  %30 = icmp sgt i32 %5, 0
  br i1 %30, label %31, label %44

31:                                               ; preds = %27
  %32 = mul nsw i32 %23, %3
  %33 = add nsw i32 %32, %15
  %34 = sext i32 %33 to i64
  %35 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %0, i64 %34
  %36 = load <16 x i8>, ptr addrspace(1) %35, align 16, !tbaa !24
  %37 = tail call i32 @llvm.smax.i32(i32 %23, i32 1)
  %38 = add nsw i32 %37, -1
  %39 = mul nsw i32 %38, %3
  %40 = add nsw i32 %39, %15
  %41 = sext i32 %40 to i64
  %42 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %0, i64 %41
  %43 = load <16 x i8>, ptr addrspace(1) %42, align 16, !tbaa !24
  br label %50

44:                                               ; preds = %100, %27
  %45 = phi <4 x i8> [ zeroinitializer, %27 ], [ %101, %100 ]
  %46 = mul i32 %22, %3
  %47 = add i32 %46, %15
  %48 = zext i32 %47 to i64
  %49 = getelementptr inbounds nuw <4 x i8>, ptr addrspace(1) %2, i64 %48
  store <4 x i8> %45, ptr addrspace(1) %49, align 4, !tbaa !24
  br label %111

50:                                               ; preds = %31, %100
  %51 = phi <16 x i8> [ %52, %100 ], [ %43, %31 ]
  %52 = phi <16 x i8> [ %65, %100 ], [ %36, %31 ]
  %53 = phi <16 x i8> [ %102, %100 ], [ %36, %31 ]
  %54 = phi <4 x i8> [ %101, %100 ], [ zeroinitializer, %31 ]
  %55 = phi i32 [ %56, %100 ], [ %23, %31 ]
  %56 = add nsw i32 %55, 1
  %57 = icmp slt i32 %56, %4
  br i1 %57, label %58, label %64

58:                                               ; preds = %50
  %59 = mul nsw i32 %56, %3
  %60 = add nsw i32 %59, %15
  %61 = sext i32 %60 to i64
  %62 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %0, i64 %61
  %63 = load <16 x i8>, ptr addrspace(1) %62, align 16, !tbaa !24
  br label %64

64:                                               ; preds = %50, %58
  %65 = phi <16 x i8> [ %63, %58 ], [ %52, %50 ]
  %66 = tail call <16 x i8> @llvm.umin.v16i8(<16 x i8> %51, <16 x i8> %52)
  %67 = tail call <16 x i8> @llvm.umax.v16i8(<16 x i8> %51, <16 x i8> %52)
  %68 = tail call <16 x i8> @llvm.umin.v16i8(<16 x i8> %67, <16 x i8> %65)
  %69 = tail call <16 x i8> @llvm.umax.v16i8(<16 x i8> %66, <16 x i8> %68)
  %70 = shufflevector <16 x i8> %69, <16 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %71 = shufflevector <16 x i8> %53, <16 x i8> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %72 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %70, <4 x i8> %71)
  %73 = tail call <4 x i8> @llvm.umin.v4i8(<4 x i8> %70, <4 x i8> %71)
  %74 = sub <4 x i8> %72, %73
  %75 = extractelement <4 x i8> %74, i64 0
  %76 = icmp ugt i8 %75, %6
  %77 = extractelement <4 x i8> %74, i64 1
  %78 = icmp ugt i8 %77, %6
  %79 = select i1 %76, i1 %78, i1 false
  br i1 %79, label %100, label %80

80:                                               ; preds = %64
  %81 = zext <16 x i8> %53 to <16 x i16>
  %82 = mul nuw nsw <16 x i16> %81, splat (i16 3)
  %83 = zext <16 x i8> %69 to <16 x i16>
  %84 = add nuw nsw <16 x i16> %82, splat (i16 2)
  %85 = add nuw nsw <16 x i16> %84, %83
  %86 = lshr <16 x i16> %85, splat (i16 2)
  %87 = trunc nuw <16 x i16> %86 to <16 x i8>
  %88 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %89 = trunc nuw <4 x i16> %88 to <4 x i8>
  %90 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  %91 = trunc nuw <4 x i16> %90 to <4 x i8>
  %92 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %89, <4 x i8> %91)
  %93 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 8, i32 9, i32 10, i32 11>
  %94 = trunc nuw <4 x i16> %93 to <4 x i8>
  %95 = shufflevector <16 x i16> %86, <16 x i16> poison, <4 x i32> <i32 12, i32 13, i32 14, i32 15>
  %96 = trunc nuw <4 x i16> %95 to <4 x i8>
  %97 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %94, <4 x i8> %96)
  %98 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %92, <4 x i8> %97)
  %99 = tail call <4 x i8> @llvm.umax.v4i8(<4 x i8> %54, <4 x i8> %98)
  br label %100

100:                                              ; preds = %64, %80
  %101 = phi <4 x i8> [ %99, %80 ], [ %54, %64 ]
  %102 = phi <16 x i8> [ %87, %80 ], [ %69, %64 ]
  %103 = tail call <16 x i8> @llvm.usub.sat.v16i8(<16 x i8> %52, <16 x i8> %102)
  %104 = tail call <16 x i8> @llvm.uadd.sat.v16i8(<16 x i8> %52, <16 x i8> %103)
  %105 = shufflevector <16 x i8> %104, <16 x i8> %52, <16 x i32> <i32 2, i32 1, i32 0, i32 19, i32 6, i32 5, i32 4, i32 23, i32 10, i32 9, i32 8, i32 27, i32 14, i32 13, i32 12, i32 31>
  %106 = mul nsw i32 %55, %3
  %107 = add nsw i32 %106, %15
  %108 = sext i32 %107 to i64
  %109 = getelementptr inbounds <16 x i8>, ptr addrspace(1) %1, i64 %108
  store <16 x i8> %105, ptr addrspace(1) %109, align 16, !tbaa !24
  %110 = icmp slt i32 %56, %29
  br i1 %110, label %50, label %44

111:                                              ; preds = %7, %44
  ret void
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <16 x i8> @llvm.umin.v16i8(<16 x i8>, <16 x i8>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <16 x i8> @llvm.umax.v16i8(<16 x i8>, <16 x i8>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x i8> @llvm.umax.v4i8(<4 x i8>, <4 x i8>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x i8> @llvm.umin.v4i8(<4 x i8>, <4 x i8>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <16 x i8> @llvm.usub.sat.v16i8(<16 x i8>, <16 x i8>) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <16 x i8> @llvm.uadd.sat.v16i8(<16 x i8>, <16 x i8>) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #4

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!llvm.ident = !{!4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 2, i32 0}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{i32 1, i32 1, i32 1, i32 0, i32 0, i32 0, i32 0}
!10 = !{!"none", !"none", !"none", !"none", !"none", !"none", !"none"}
!11 = !{!"uchar16*", !"uchar16*", !"uchar4*", !"int", !"int", !"int", !"uchar"}
!12 = !{!"uchar __attribute__((ext_vector_type(16)))*", !"uchar __attribute__((ext_vector_type(16)))*", !"uchar __attribute__((ext_vector_type(4)))*", !"int", !"int", !"int", !"uchar"}
!13 = !{!"restrict const", !"restrict", !"restrict", !"", !"", !"", !""}
!14 = !{!15}
!15 = distinct !{!15, !16, !"__clang_ocl_kern_imp_image_filter: argument 0"}
!16 = distinct !{!16, !"__clang_ocl_kern_imp_image_filter"}
!17 = !{!18}
!18 = distinct !{!18, !16, !"__clang_ocl_kern_imp_image_filter: argument 1"}
!19 = !{!20}
!20 = distinct !{!20, !16, !"__clang_ocl_kern_imp_image_filter: argument 2"}
!21 = !{i16 1, i16 1025}
!22 = !{}
!23 = !{!15, !18, !20}
!24 = !{!7, !7, i64 0}
!25 = !{!18, !20}
!26 = !{!15, !18}
!27 = !{!15, !20}
