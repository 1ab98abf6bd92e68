; wavediff-case v1: --function=prefix_scan --grid=384 --block=128 --arg=3=700
; ModuleID = 'prefix_scan.cl'
source_filename = "prefix_scan.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@prefix_scan.tree = internal unnamed_addr addrspace(3) global [528 x i32] undef, align 4

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @prefix_scan(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %7 = getelementptr inbounds nuw i8, ptr addrspace(4) %6, i64 12
  %8 = load i16, ptr addrspace(4) %7, align 4, !range !13, !invariant.load !14, !noundef !14
  %9 = zext nneg i16 %8 to i32
  %10 = shl nuw nsw i32 %9, 1
  %11 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %12 = mul i32 %10, %11
  %13 = add nuw nsw i32 %5, %9
  %14 = add i32 %12, %5
  %15 = icmp ult i32 %14, %3
  br i1 %15, label %16, label %20

16:                                               ; preds = %4
  %17 = zext i32 %14 to i64
  %18 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %17
  %19 = load i32, ptr addrspace(1) %18, align 4, !tbaa !5, !amdgpu.noclobber !14
  br label %20

20:                                               ; preds = %16, %4
  %21 = phi i32 [ %19, %16 ], [ 0, %4 ]
  %22 = lshr i32 %5, 5
  %23 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_scan.tree, i32 %5
  %24 = getelementptr inbounds nuw i32, ptr addrspace(3) %23, i32 %22
  store i32 %21, ptr addrspace(3) %24, align 4, !tbaa !5
  %25 = add i32 %12, %13
  %26 = icmp ult i32 %25, %3
  br i1 %26, label %27, label %31

27:                                               ; preds = %20
  %28 = zext i32 %25 to i64
  %29 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %28
  %30 = load i32, ptr addrspace(1) %29, align 4, !tbaa !5, !amdgpu.noclobber !14
  br label %31

31:                                               ; preds = %27, %20
  %32 = phi i32 [ %30, %27 ], [ 0, %20 ]
  %33 = lshr i32 %13, 5
  %34 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_scan.tree, i32 %13
  %35 = getelementptr inbounds nuw i32, ptr addrspace(3) %34, i32 %33
  store i32 %32, ptr addrspace(3) %35, align 4, !tbaa !5
  %36 = shl nuw nsw i32 %5, 1
  %37 = or disjoint i32 %36, 1
  br label %40

38:                                               ; preds = %57
  %39 = icmp eq i32 %5, 0
  br i1 %39, label %61, label %69

40:                                               ; preds = %31, %57
  %41 = phi i32 [ 1, %31 ], [ %59, %57 ]
  %42 = phi i32 [ %9, %31 ], [ %58, %57 ]
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %43 = icmp samesign ult i32 %5, %42
  br i1 %43, label %44, label %57

44:                                               ; preds = %40
  %45 = mul i32 %41, %37
  %46 = add i32 %45, -1
  %47 = add i32 %46, %41
  %48 = lshr i32 %46, 5
  %49 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %46
  %50 = getelementptr i32, ptr addrspace(3) %49, i32 %48
  %51 = load i32, ptr addrspace(3) %50, align 4, !tbaa !5
  %52 = lshr i32 %47, 5
  %53 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %47
  %54 = getelementptr i32, ptr addrspace(3) %53, i32 %52
  %55 = load i32, ptr addrspace(3) %54, align 4, !tbaa !5
  %56 = add i32 %55, %51
  store i32 %56, ptr addrspace(3) %54, align 4, !tbaa !5
  br label %57

57:                                               ; preds = %44, %40
  %58 = lshr i32 %42, 1
  %59 = shl i32 %41, 1
  %60 = icmp eq i32 %58, 0
  br i1 %60, label %38, label %40

61:                                               ; preds = %38
  %62 = zext i32 %11 to i64
  %63 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %62
  %64 = add nsw i32 %10, -1
  %65 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_scan.tree, i32 %64
  %66 = lshr i32 %64, 5
  %67 = getelementptr inbounds nuw i32, ptr addrspace(3) %65, i32 %66
  %68 = load i32, ptr addrspace(3) %67, align 4, !tbaa !5
  store i32 %68, ptr addrspace(1) %63, align 4, !tbaa !5
  store i32 0, ptr addrspace(3) %67, align 4, !tbaa !5
  br label %69

69:                                               ; preds = %38, %61
  br label %71

70:                                               ; preds = %89
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %15, label %92, label %96

71:                                               ; preds = %69, %89
  %72 = phi i32 [ %74, %89 ], [ %59, %69 ]
  %73 = phi i32 [ %90, %89 ], [ 1, %69 ]
  %74 = lshr i32 %72, 1
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %75 = icmp samesign ult i32 %5, %73
  br i1 %75, label %76, label %89

76:                                               ; preds = %71
  %77 = mul i32 %74, %37
  %78 = add i32 %77, -1
  %79 = add i32 %78, %74
  %80 = lshr i32 %78, 5
  %81 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %78
  %82 = getelementptr i32, ptr addrspace(3) %81, i32 %80
  %83 = load i32, ptr addrspace(3) %82, align 4, !tbaa !5
  %84 = lshr i32 %79, 5
  %85 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %79
  %86 = getelementptr i32, ptr addrspace(3) %85, i32 %84
  %87 = load i32, ptr addrspace(3) %86, align 4, !tbaa !5
  store i32 %87, ptr addrspace(3) %82, align 4, !tbaa !5
  %88 = add i32 %87, %83
  store i32 %88, ptr addrspace(3) %86, align 4, !tbaa !5
  br label %89

89:                                               ; preds = %76, %71
  %90 = shl nuw nsw i32 %73, 1
  %91 = icmp samesign ult i32 %90, %10
  br i1 %91, label %71, label %70

92:                                               ; preds = %70
  %93 = zext i32 %14 to i64
  %94 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %93
  %95 = load i32, ptr addrspace(3) %24, align 4, !tbaa !5
  store i32 %95, ptr addrspace(1) %94, align 4, !tbaa !5
  br label %96

96:                                               ; preds = %92, %70
  br i1 %26, label %97, label %101

97:                                               ; preds = %96
  %98 = zext i32 %25 to i64
  %99 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %98
  %100 = load i32, ptr addrspace(3) %35, align 4, !tbaa !5
  store i32 %100, ptr addrspace(1) %99, align 4, !tbaa !5
  br label %101

101:                                              ; preds = %96, %97
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_prefix_scan(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %7 = getelementptr inbounds nuw i8, ptr addrspace(4) %6, i64 12
  %8 = load i16, ptr addrspace(4) %7, align 4, !range !13, !invariant.load !14, !noundef !14
  %9 = zext nneg i16 %8 to i32
  %10 = shl nuw nsw i32 %9, 1
  %11 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %12 = mul i32 %10, %11
  %13 = add nuw nsw i32 %5, %9
  %14 = add i32 %12, %5
  %15 = icmp ult i32 %14, %3
  br i1 %15, label %16, label %20

16:                                               ; preds = %4
  %17 = zext i32 %14 to i64
  %18 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %17
  %19 = load i32, ptr addrspace(1) %18, align 4, !tbaa !5
  br label %20

20:                                               ; preds = %4, %16
  %21 = phi i32 [ %19, %16 ], [ 0, %4 ]
  %22 = lshr i32 %5, 5
  %23 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_scan.tree, i32 %5
  %24 = getelementptr inbounds nuw i32, ptr addrspace(3) %23, i32 %22
  store i32 %21, ptr addrspace(3) %24, align 4, !tbaa !5
  %25 = add i32 %12, %13
  %26 = icmp ult i32 %25, %3
  br i1 %26, label %27, label %31

27:                                               ; preds = %20
  %28 = zext i32 %25 to i64
  %29 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %28
  %30 = load i32, ptr addrspace(1) %29, align 4, !tbaa !5
  br label %31

31:                                               ; preds = %20, %27
  %32 = phi i32 [ %30, %27 ], [ 0, %20 ]
  %33 = lshr i32 %13, 5
  %34 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_scan.tree, i32 %13
  %35 = getelementptr inbounds nuw i32, ptr addrspace(3) %34, i32 %33
  store i32 %32, ptr addrspace(3) %35, align 4, !tbaa !5
  %36 = shl nuw nsw i32 %5, 1
  %37 = or disjoint i32 %36, 1
  br label %40

38:                                               ; preds = %57
  %39 = icmp eq i32 %5, 0
  br i1 %39, label %61, label %69

40:                                               ; preds = %31, %57
  %41 = phi i32 [ 1, %31 ], [ %59, %57 ]
  %42 = phi i32 [ %9, %31 ], [ %58, %57 ]
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %43 = icmp samesign ult i32 %5, %42
  br i1 %43, label %44, label %57

44:                                               ; preds = %40
  %45 = mul i32 %41, %37
  %46 = add i32 %45, -1
  %47 = add i32 %46, %41
  %48 = lshr i32 %46, 5
  %49 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %46
  %50 = getelementptr i32, ptr addrspace(3) %49, i32 %48
  %51 = load i32, ptr addrspace(3) %50, align 4, !tbaa !5
  %52 = lshr i32 %47, 5
  %53 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %47
  %54 = getelementptr i32, ptr addrspace(3) %53, i32 %52
  %55 = load i32, ptr addrspace(3) %54, align 4, !tbaa !5
  %56 = add i32 %55, %51
  store i32 %56, ptr addrspace(3) %54, align 4, !tbaa !5
  br label %57

57:                                               ; preds = %40, %44
  %58 = lshr i32 %42, 1
  %59 = shl i32 %41, 1
  %60 = icmp eq i32 %58, 0
  br i1 %60, label %38, label %40

61:                                               ; preds = %38
  %62 = zext i32 %11 to i64
  %63 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %62
  %64 = add nsw i32 %10, -1
  %65 = getelementptr inbounds nuw i32, ptr addrspace(3) @prefix_scan.tree, i32 %64
  %66 = lshr i32 %64, 5
  %67 = getelementptr inbounds nuw i32, ptr addrspace(3) %65, i32 %66
  %68 = load i32, ptr addrspace(3) %67, align 4, !tbaa !5
  store i32 %68, ptr addrspace(1) %63, align 4, !tbaa !5
  store i32 0, ptr addrspace(3) %67, align 4, !tbaa !5
  br label %69

69:                                               ; preds = %38, %61
  br label %71

70:                                               ; preds = %89
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %15, label %92, label %96

71:                                               ; preds = %69, %89
  %72 = phi i32 [ %74, %89 ], [ %59, %69 ]
  %73 = phi i32 [ %90, %89 ], [ 1, %69 ]
  %74 = lshr i32 %72, 1
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %75 = icmp samesign ult i32 %5, %73
  br i1 %75, label %76, label %89

76:                                               ; preds = %71
  %77 = mul i32 %74, %37
  %78 = add i32 %77, -1
  %79 = add i32 %78, %74
  %80 = lshr i32 %78, 5
  %81 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %78
  %82 = getelementptr i32, ptr addrspace(3) %81, i32 %80
  %83 = load i32, ptr addrspace(3) %82, align 4, !tbaa !5
  %84 = lshr i32 %79, 5
  %85 = getelementptr i32, ptr addrspace(3) @prefix_scan.tree, i32 %79
  %86 = getelementptr i32, ptr addrspace(3) %85, i32 %84
  %87 = load i32, ptr addrspace(3) %86, align 4, !tbaa !5
  store i32 %87, ptr addrspace(3) %82, align 4, !tbaa !5
  %88 = add i32 %87, %83
  store i32 %88, ptr addrspace(3) %86, align 4, !tbaa !5
  br label %89

89:                                               ; preds = %71, %76
  %90 = shl nuw nsw i32 %73, 1
  %91 = icmp samesign ult i32 %90, %10
  br i1 %91, label %71, label %70

92:                                               ; preds = %70
  %93 = zext i32 %14 to i64
  %94 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %93
  %95 = load i32, ptr addrspace(3) %24, align 4, !tbaa !5
  store i32 %95, ptr addrspace(1) %94, align 4, !tbaa !5
  br label %96

96:                                               ; preds = %92, %70
  br i1 %26, label %97, label %101

97:                                               ; preds = %96
  %98 = zext i32 %25 to i64
  %99 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %98
  %100 = load i32, ptr addrspace(3) %35, align 4, !tbaa !5
  store i32 %100, ptr addrspace(1) %99, align 4, !tbaa !5
  br label %101

101:                                              ; preds = %97, %96
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }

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
!9 = !{i32 1, i32 1, i32 1, i32 0}
!10 = !{!"none", !"none", !"none", !"none"}
!11 = !{!"uint*", !"uint*", !"uint*", !"uint"}
!12 = !{!"const", !"", !"", !""}
!13 = !{i16 1, i16 1025}
!14 = !{}
