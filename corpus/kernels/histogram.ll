; wavediff-case v1: --function=histogram --grid=384 --block=128 --arg=1=u32:0 --arg=2=u32:0 --arg=3=3000
; ModuleID = 'histogram.cl'
source_filename = "histogram.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@histogram.counts = internal addrspace(3) global [256 x i32] undef, align 4

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @histogram(ptr addrspace(1) noalias noundef readonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef align 4 captures(none) %1, ptr addrspace(1) noalias noundef align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  tail call void @llvm.experimental.noalias.scope.decl(metadata !14)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !17)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19)
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = icmp samesign ult i32 %5, 256
  %7 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  br i1 %6, label %8, label %12

8:                                                ; preds = %4
  %9 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12
  %10 = load i16, ptr addrspace(4) %9, align 4, !range !21, !invariant.load !22, !noalias !23, !noundef !22
  %11 = zext nneg i16 %10 to i32
  br label %24

12:                                               ; preds = %24, %4
  fence syncscope("workgroup") release, !noalias !23
  tail call void @llvm.amdgcn.s.barrier(), !noalias !23
  fence syncscope("workgroup") acquire, !noalias !23
  %13 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %14 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12
  %15 = load i16, ptr addrspace(4) %14, align 4, !range !21, !invariant.load !22, !noalias !23, !noundef !22
  %16 = zext nneg i16 %15 to i32
  %17 = mul i32 %13, %16
  %18 = add i32 %17, %5
  %19 = icmp ult i32 %18, %3
  br i1 %19, label %20, label %29

20:                                               ; preds = %12
  %21 = tail call align 4 dereferenceable(64) ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %22 = getelementptr inbounds nuw i8, ptr addrspace(4) %21, i64 12
  %23 = load i32, ptr addrspace(4) %22, align 4, !range !24, !invariant.load !22, !noalias !23
  br label %31

24:                                               ; preds = %8, %24
  %25 = phi i32 [ %5, %8 ], [ %27, %24 ]
  %26 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i32 %25
  store i32 0, ptr addrspace(3) %26, align 4, !tbaa !5, !noalias !23
  %27 = add nuw nsw i32 %25, %11
  %28 = icmp samesign ult i32 %27, 256
  br i1 %28, label %24, label %12

29:                                               ; preds = %57, %12
  %30 = phi i32 [ 0, %12 ], [ %58, %57 ]
  fence syncscope("workgroup") release, !noalias !23
  tail call void @llvm.amdgcn.s.barrier(), !noalias !23
  fence syncscope("workgroup") acquire, !noalias !23
  br i1 %6, label %61, label %73

31:                                               ; preds = %20, %57
  %32 = phi i32 [ 0, %20 ], [ %58, %57 ]
  %33 = phi i32 [ %18, %20 ], [ %59, %57 ]
  %34 = zext i32 %33 to i64
  %35 = getelementptr inbounds nuw <4 x i8>, ptr addrspace(1) %0, i64 %34
  %36 = load <4 x i8>, ptr addrspace(1) %35, align 4, !tbaa !25, !alias.scope !14, !noalias !26, !amdgpu.noclobber !22
  %37 = extractelement <4 x i8> %36, i64 3
  %38 = icmp ult i8 %37, 16
  br i1 %38, label %57, label %39

39:                                               ; preds = %31
  %40 = extractelement <4 x i8> %36, i64 1
  %41 = zext i8 %40 to i32
  %42 = mul nuw nsw i32 %41, 150
  %43 = shufflevector <4 x i8> %36, <4 x i8> poison, <2 x i32> <i32 0, i32 2>
  %44 = zext <2 x i8> %43 to <2 x i16>
  %45 = mul nuw nsw <2 x i16> %44, <i16 77, i16 29>
  %46 = add nuw nsw i32 %42, 128
  %47 = extractelement <2 x i16> %45, i64 0
  %48 = zext nneg i16 %47 to i32
  %49 = add nuw nsw i32 %46, %48
  %50 = extractelement <2 x i16> %45, i64 1
  %51 = zext nneg i16 %50 to i32
  %52 = add nuw nsw i32 %49, %51
  %53 = lshr i32 %52, 8
  %54 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i32 %53
  %55 = atomicrmw add ptr addrspace(3) %54, i32 1 syncscope("workgroup") monotonic, align 4, !noalias !23, !amdgpu.no.fine.grained.memory !22, !amdgpu.no.remote.memory !22
  %56 = tail call i32 @llvm.umax.i32(i32 %53, i32 %32)
  br label %57

57:                                               ; preds = %39, %31
  %58 = phi i32 [ %56, %39 ], [ %32, %31 ]
  %59 = add i32 %23, %33
  %60 = icmp ult i32 %59, %3
  br i1 %60, label %31, label %29

61:                                               ; preds = %29, %70
  %62 = phi i32 [ %71, %70 ], [ %5, %29 ]
  %63 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i32 %62
  %64 = load i32, ptr addrspace(3) %63, align 4, !tbaa !5, !noalias !23
  %65 = icmp eq i32 %64, 0
  br i1 %65, label %70, label %66

66:                                               ; preds = %61
  %67 = zext nneg i32 %62 to i64
  %68 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %67
  %69 = atomicrmw add ptr addrspace(1) %68, i32 %64 syncscope("agent") monotonic, align 4, !alias.scope !17, !noalias !27, !amdgpu.no.fine.grained.memory !22, !amdgpu.no.remote.memory !22
  br label %70

70:                                               ; preds = %66, %61
  %71 = add nuw nsw i32 %62, %16
  %72 = icmp samesign ult i32 %71, 256
  br i1 %72, label %61, label %73

73:                                               ; preds = %70, %29
  %74 = atomicrmw umax ptr addrspace(1) %2, i32 %30 syncscope("agent") monotonic, align 4, !alias.scope !19, !noalias !28, !amdgpu.no.fine.grained.memory !22, !amdgpu.no.remote.memory !22
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_histogram(ptr addrspace(1) noalias noundef readonly align 4 captures(none) %0, ptr addrspace(1) noalias noundef align 4 captures(none) %1, ptr addrspace(1) noalias noundef align 4 captures(none) %2, i32 noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = icmp samesign ult i32 %5, 256
  %7 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  br i1 %6, label %8, label %12

8:                                                ; preds = %4
  %9 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12
  %10 = load i16, ptr addrspace(4) %9, align 4, !range !21, !invariant.load !22, !noundef !22
  %11 = zext nneg i16 %10 to i32
  br label %24

12:                                               ; preds = %24, %4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %13 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %14 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12
  %15 = load i16, ptr addrspace(4) %14, align 4, !range !21, !invariant.load !22, !noundef !22
  %16 = zext nneg i16 %15 to i32
  %17 = mul i32 %13, %16
  %18 = add i32 %17, %5
  %19 = icmp ult i32 %18, %3
  br i1 %19, label %20, label %29

20:                                               ; preds = %12
  %21 = tail call align 4 dereferenceable(64) ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %22 = getelementptr inbounds nuw i8, ptr addrspace(4) %21, i64 12
  %23 = load i32, ptr addrspace(4) %22, align 4, !range !24, !invariant.load !22
  br label %31

24:                                               ; preds = %8, %24
  %25 = phi i32 [ %5, %8 ], [ %27, %24 ]
  %26 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i32 %25
  store i32 0, ptr addrspace(3) %26, align 4, !tbaa !5
  %27 = add nuw nsw i32 %25, %11
  %28 = icmp samesign ult i32 %27, 256
  br i1 %28, label %24, label %12

29:                                               ; preds = %57, %12
  %30 = phi i32 [ 0, %12 ], [ %58, %57 ]
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %6, label %63, label %61

31:                                               ; preds = %20, %57
  %32 = phi i32 [ 0, %20 ], [ %58, %57 ]
  %33 = phi i32 [ %18, %20 ], [ %59, %57 ]
  %34 = zext i32 %33 to i64
  %35 = getelementptr inbounds nuw <4 x i8>, ptr addrspace(1) %0, i64 %34
  %36 = load <4 x i8>, ptr addrspace(1) %35, align 4, !tbaa !25
  %37 = extractelement <4 x i8> %36, i64 3
  %38 = icmp ult i8 %37, 16
  br i1 %38, label %57, label %39

39:                                               ; preds = %31
  %40 = extractelement <4 x i8> %36, i64 1
  %41 = zext i8 %40 to i32
  %42 = mul nuw nsw i32 %41, 150
  %43 = shufflevector <4 x i8> %36, <4 x i8> poison, <2 x i32> <i32 0, i32 2>
  %44 = zext <2 x i8> %43 to <2 x i16>
  %45 = mul nuw nsw <2 x i16> %44, <i16 77, i16 29>
  %46 = add nuw nsw i32 %42, 128
  %47 = extractelement <2 x i16> %45, i64 0
  %48 = zext nneg i16 %47 to i32
  %49 = add nuw nsw i32 %46, %48
  %50 = extractelement <2 x i16> %45, i64 1
  %51 = zext nneg i16 %50 to i32
  %52 = add nuw nsw i32 %49, %51
  %53 = lshr i32 %52, 8
  %54 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i32 %53
  %55 = atomicrmw add ptr addrspace(3) %54, i32 1 syncscope("workgroup") monotonic, align 4, !amdgpu.no.fine.grained.memory !22, !amdgpu.no.remote.memory !22
  %56 = tail call i32 @llvm.umax.i32(i32 %53, i32 %32)
  br label %57

57:                                               ; preds = %31, %39
  %58 = phi i32 [ %56, %39 ], [ %32, %31 ]
  %59 = add i32 %23, %33
  %60 = icmp ult i32 %59, %3
  br i1 %60, label %31, label %29

61:                                               ; preds = %72, %29
  %62 = atomicrmw umax ptr addrspace(1) %2, i32 %30 syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !22, !amdgpu.no.remote.memory !22
  ret void

63:                                               ; preds = %29, %72
  %64 = phi i32 [ %73, %72 ], [ %5, %29 ]
  %65 = getelementptr inbounds nuw i32, ptr addrspace(3) @histogram.counts, i32 %64
  %66 = load i32, ptr addrspace(3) %65, align 4, !tbaa !5
  %67 = icmp eq i32 %66, 0
  br i1 %67, label %72, label %68

68:                                               ; preds = %63
  %69 = zext nneg i32 %64 to i64
  %70 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %69
  %71 = atomicrmw add ptr addrspace(1) %70, i32 %66 syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !22, !amdgpu.no.remote.memory !22
  br label %72

72:                                               ; preds = %63, %68
  %73 = add nuw nsw i32 %64, %16
  %74 = icmp samesign ult i32 %73, 256
  br i1 %74, label %63, label %61
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef nonnull align 4 ptr addrspace(4) @llvm.amdgcn.dispatch.ptr() #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umax.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #5

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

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
!11 = !{!"uchar4*", !"uint*", !"uint*", !"uint"}
!12 = !{!"uchar __attribute__((ext_vector_type(4)))*", !"uint*", !"uint*", !"uint"}
!13 = !{!"restrict const", !"restrict", !"restrict", !""}
!14 = !{!15}
!15 = distinct !{!15, !16, !"__clang_ocl_kern_imp_histogram: argument 0"}
!16 = distinct !{!16, !"__clang_ocl_kern_imp_histogram"}
!17 = !{!18}
!18 = distinct !{!18, !16, !"__clang_ocl_kern_imp_histogram: argument 1"}
!19 = !{!20}
!20 = distinct !{!20, !16, !"__clang_ocl_kern_imp_histogram: argument 2"}
!21 = !{i16 1, i16 1025}
!22 = !{}
!23 = !{!15, !18, !20}
!24 = !{i32 1, i32 0}
!25 = !{!7, !7, i64 0}
!26 = !{!18, !20}
!27 = !{!15, !20}
!28 = !{!15, !18}
