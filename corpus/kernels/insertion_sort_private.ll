; wavediff-case v1: --function=insertion_sort_private --grid=128 --block=64 --arg=4=40
; ModuleID = 'insertion_sort_private.cl'
source_filename = "insertion_sort_private.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
define protected amdgpu_kernel void @insertion_sort_private(ptr addrspace(1) noalias noundef readonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef readonly align 1 captures(none) %1, ptr addrspace(1) noalias noundef writeonly align 1 captures(none) %2, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %6 = alloca [80 x i32], align 4, addrspace(5)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !13)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !16)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !18)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !20)
  %7 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %8 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %9 = getelementptr inbounds nuw i8, ptr addrspace(4) %8, i64 12
  %10 = load i16, ptr addrspace(4) %9, align 4, !range !22, !invariant.load !23, !noalias !24, !noundef !23
  %11 = zext nneg i16 %10 to i32
  %12 = mul i32 %7, %11
  %13 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %14 = add i32 %12, %13
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %6) #6, !noalias !24
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %15
  %17 = load i8, ptr addrspace(1) %16, align 1, !tbaa !25, !alias.scope !16, !noalias !26, !amdgpu.noclobber !23
  %18 = tail call i32 @llvm.umin.i32(i32 %4, i32 80)
  %19 = trunc nuw nsw i32 %18 to i8
  %20 = add nuw nsw i8 %19, 1
  %21 = urem i8 %17, %20
  %22 = zext nneg i8 %21 to i32
  %23 = icmp eq i8 %21, 0
  br i1 %23, label %80, label %24

24:                                               ; preds = %5
  %25 = tail call align 4 dereferenceable(64) ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %26 = getelementptr inbounds nuw i8, ptr addrspace(4) %25, i64 12
  %27 = load i32, ptr addrspace(4) %26, align 4, !range !27, !invariant.load !23, !noalias !24
  br label %30

28:                                               ; preds = %51
  %29 = mul i32 %14, 80
  br label %59

30:                                               ; preds = %24, %51
  %31 = phi i32 [ 0, %24 ], [ %57, %51 ]
  %32 = phi <80 x i8> [ zeroinitializer, %24 ], [ %56, %51 ]
  %33 = mul i32 %27, %31
  %34 = add i32 %33, %14
  %35 = zext i32 %34 to i64
  %36 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %35
  %37 = load i32, ptr addrspace(1) %36, align 4, !tbaa !5, !alias.scope !13, !noalias !28, !amdgpu.noclobber !23
  %38 = icmp eq i32 %31, 0
  br i1 %38, label %51, label %39

39:                                               ; preds = %30, %46
  %40 = phi i32 [ %42, %46 ], [ %31, %30 ]
  %41 = phi <80 x i8> [ %49, %46 ], [ %32, %30 ]
  %42 = add nsw i32 %40, -1
  %43 = getelementptr inbounds i32, ptr addrspace(5) %6, i32 %42
  %44 = load i32, ptr addrspace(5) %43, align 4, !tbaa !5, !noalias !24
  %45 = icmp sgt i32 %44, %37
  br i1 %45, label %46, label %51

46:                                               ; preds = %39
  %47 = getelementptr inbounds nuw i32, ptr addrspace(5) %6, i32 %40
  store i32 %44, ptr addrspace(5) %47, align 4, !tbaa !5, !noalias !24
  %48 = extractelement <80 x i8> %41, i32 %42
  %49 = insertelement <80 x i8> %41, i8 %48, i32 %40
  %50 = icmp sgt i32 %40, 1
  br i1 %50, label %39, label %51

51:                                               ; preds = %46, %39, %30
  %52 = phi <80 x i8> [ %32, %30 ], [ %49, %46 ], [ %41, %39 ]
  %53 = phi i32 [ 0, %30 ], [ 0, %46 ], [ %40, %39 ]
  %54 = getelementptr inbounds i32, ptr addrspace(5) %6, i32 %53
  store i32 %37, ptr addrspace(5) %54, align 4, !tbaa !5, !noalias !24
  %55 = trunc i32 %31 to i8
  %56 = insertelement <80 x i8> %52, i8 %55, i32 %53
  %57 = add nuw nsw i32 %31, 1
  %58 = icmp samesign ult i32 %57, %22
  br i1 %58, label %30, label %28

59:                                               ; preds = %28, %59
  %60 = phi i32 [ 0, %28 ], [ %65, %59 ]
  %61 = extractelement <80 x i8> %56, i32 %60
  %62 = add i32 %60, %29
  %63 = zext i32 %62 to i64
  %64 = getelementptr inbounds nuw i8, ptr addrspace(1) %2, i64 %63
  store i8 %61, ptr addrspace(1) %64, align 1, !tbaa !25, !alias.scope !18, !noalias !29
  %65 = add nuw nsw i32 %60, 1
  %66 = icmp samesign ult i32 %65, %22
  br i1 %66, label %59, label %67

67:                                               ; preds = %59
  %68 = add nsw i32 %22, -1
  %69 = lshr i32 %68, 1
  %70 = getelementptr inbounds nuw i32, ptr addrspace(5) %6, i32 %69
  %71 = load i32, ptr addrspace(5) %70, align 4, !tbaa !5, !noalias !24
  %72 = sext i32 %71 to i64
  %73 = lshr i32 %22, 1
  %74 = getelementptr inbounds nuw i32, ptr addrspace(5) %6, i32 %73
  %75 = load i32, ptr addrspace(5) %74, align 4, !tbaa !5, !noalias !24
  %76 = sext i32 %75 to i64
  %77 = add nsw i64 %76, %72
  %78 = sdiv i64 %77, 2
  %79 = trunc nsw i64 %78 to i32
  br label %80

80:                                               ; preds = %5, %67
  %81 = phi i32 [ %79, %67 ], [ 0, %5 ]
  %82 = getelementptr inbounds nuw i32, ptr addrspace(1) %3, i64 %15
  store i32 %81, ptr addrspace(1) %82, align 4, !tbaa !5, !alias.scope !20, !noalias !30
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %6) #6, !noalias !24
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_insertion_sort_private(ptr addrspace(1) noalias noundef readonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef readonly align 1 captures(none) %1, ptr addrspace(1) noalias noundef writeonly align 1 captures(none) %2, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %3, i32 noundef %4) local_unnamed_addr #1 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %6 = alloca [80 x i32], align 4, addrspace(5)
  %7 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %8 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %9 = getelementptr inbounds nuw i8, ptr addrspace(4) %8, i64 12
  %10 = load i16, ptr addrspace(4) %9, align 4, !range !22, !invariant.load !23, !noundef !23
  %11 = zext nneg i16 %10 to i32
  %12 = mul i32 %7, %11
  %13 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %14 = add i32 %12, %13
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %6) #6
  %15 = zext i32 %14 to i64
  %16 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %15
  %17 = load i8, ptr addrspace(1) %16, align 1, !tbaa !25
  %18 = tail call i32 @llvm.umin.i32(i32 %4, i32 80)
  %19 = trunc nuw nsw i32 %18 to i8
  %20 = add nuw nsw i8 %19, 1
  %21 = urem i8 %17, %20
  %22 = zext nneg i8 %21 to i32
  %23 = icmp eq i8 %21, 0
  br i1 %23, label %80, label %24

24:                                               ; preds = %5
  %25 = tail call align 4 dereferenceable(64) ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %26 = getelementptr inbounds nuw i8, ptr addrspace(4) %25, i64 12
  %27 = load i32, ptr addrspace(4) %26, align 4, !range !27, !invariant.load !23
  br label %30

28:                                               ; preds = %51
  %29 = mul i32 %14, 80
  br label %59

30:                                               ; preds = %24, %51
  %31 = phi i32 [ 0, %24 ], [ %57, %51 ]
  %32 = phi <80 x i8> [ zeroinitializer, %24 ], [ %56, %51 ]
  %33 = mul i32 %27, %31
  %34 = add i32 %33, %14
  %35 = zext i32 %34 to i64
  %36 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %35
  %37 = load i32, ptr addrspace(1) %36, align 4, !tbaa !5
  %38 = icmp eq i32 %31, 0
  br i1 %38, label %51, label %39

39:                                               ; preds = %30, %46
  %40 = phi i32 [ %42, %46 ], [ %31, %30 ]
  %41 = phi <80 x i8> [ %49, %46 ], [ %32, %30 ]
  %42 = add nsw i32 %40, -1
  %43 = getelementptr inbounds i32, ptr addrspace(5) %6, i32 %42
  %44 = load i32, ptr addrspace(5) %43, align 4, !tbaa !5
  %45 = icmp sgt i32 %44, %37
  br i1 %45, label %46, label %51

46:                                               ; preds = %39
  %47 = getelementptr inbounds nuw i32, ptr addrspace(5) %6, i32 %40
  store i32 %44, ptr addrspace(5) %47, align 4, !tbaa !5
  %48 = extractelement <80 x i8> %41, i32 %42
  %49 = insertelement <80 x i8> %41, i8 %48, i32 %40
  %50 = icmp sgt i32 %40, 1
  br i1 %50, label %39, label %51

51:                                               ; preds = %39, %46, %30
  %52 = phi <80 x i8> [ %32, %30 ], [ %41, %39 ], [ %49, %46 ]
  %53 = phi i32 [ 0, %30 ], [ %40, %39 ], [ 0, %46 ]
  %54 = getelementptr inbounds i32, ptr addrspace(5) %6, i32 %53
  store i32 %37, ptr addrspace(5) %54, align 4, !tbaa !5
  %55 = trunc i32 %31 to i8
  %56 = insertelement <80 x i8> %52, i8 %55, i32 %53
  %57 = add nuw nsw i32 %31, 1
  %58 = icmp samesign ult i32 %57, %22
  br i1 %58, label %30, label %28

59:                                               ; preds = %28, %59
  %60 = phi i32 [ 0, %28 ], [ %65, %59 ]
  %61 = extractelement <80 x i8> %56, i32 %60
  %62 = add i32 %60, %29
  %63 = zext i32 %62 to i64
  %64 = getelementptr inbounds nuw i8, ptr addrspace(1) %2, i64 %63
  store i8 %61, ptr addrspace(1) %64, align 1, !tbaa !25
  %65 = add nuw nsw i32 %60, 1
  %66 = icmp samesign ult i32 %65, %22
  br i1 %66, label %59, label %67

67:                                               ; preds = %59
  %68 = add nsw i32 %22, -1
  %69 = lshr i32 %68, 1
  %70 = getelementptr inbounds nuw i32, ptr addrspace(5) %6, i32 %69
  %71 = load i32, ptr addrspace(5) %70, align 4, !tbaa !5
  %72 = sext i32 %71 to i64
  %73 = lshr i32 %22, 1
  %74 = getelementptr inbounds nuw i32, ptr addrspace(5) %6, i32 %73
  %75 = load i32, ptr addrspace(5) %74, align 4, !tbaa !5
  %76 = sext i32 %75 to i64
  %77 = add nsw i64 %76, %72
  %78 = sdiv i64 %77, 2
  %79 = trunc nsw i64 %78 to i32
  br label %80

80:                                               ; preds = %5, %67
  %81 = phi i32 [ %79, %67 ], [ 0, %5 ]
  %82 = getelementptr inbounds nuw i32, ptr addrspace(1) %3, i64 %15
  store i32 %81, ptr addrspace(1) %82, align 4, !tbaa !5
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %6) #6
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef nonnull align 4 ptr addrspace(4) @llvm.amdgcn.dispatch.ptr() #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #5

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #6 = { nounwind }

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
!9 = !{i32 1, i32 1, i32 1, i32 1, i32 0}
!10 = !{!"none", !"none", !"none", !"none", !"none"}
!11 = !{!"int*", !"uchar*", !"uchar*", !"int*", !"uint"}
!12 = !{!"restrict const", !"restrict const", !"restrict", !"restrict", !""}
!13 = !{!14}
!14 = distinct !{!14, !15, !"__clang_ocl_kern_imp_insertion_sort_private: argument 0"}
!15 = distinct !{!15, !"__clang_ocl_kern_imp_insertion_sort_private"}
!16 = !{!17}
!17 = distinct !{!17, !15, !"__clang_ocl_kern_imp_insertion_sort_private: argument 1"}
!18 = !{!19}
!19 = distinct !{!19, !15, !"__clang_ocl_kern_imp_insertion_sort_private: argument 2"}
!20 = !{!21}
!21 = distinct !{!21, !15, !"__clang_ocl_kern_imp_insertion_sort_private: argument 3"}
!22 = !{i16 1, i16 1025}
!23 = !{}
!24 = !{!14, !17, !19, !21}
!25 = !{!7, !7, i64 0}
!26 = !{!14, !19, !21}
!27 = !{i32 1, i32 0}
!28 = !{!17, !19, !21}
!29 = !{!14, !17, !21}
!30 = !{!14, !17, !19}
