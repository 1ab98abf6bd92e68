; wavediff-case v1: --function=gcd_calls --grid=128 --block=64 --arg=4=30030 --arg=5=117
; ModuleID = 'gcd_calls.cl'
source_filename = "gcd_calls.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite)
define protected amdgpu_kernel void @gcd_calls(ptr addrspace(1) noalias noundef readonly align 8 captures(none) %0, ptr addrspace(1) noalias noundef writeonly align 8 captures(none) %1, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %2, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %7 = alloca i32, align 4, addrspace(5)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !14)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !17)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !19)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !21)
  %8 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %9 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %10 = getelementptr inbounds nuw i8, ptr addrspace(4) %9, i64 12
  %11 = load i16, ptr addrspace(4) %10, align 4, !range !23, !invariant.load !24, !noalias !25, !noundef !24
  %12 = zext nneg i16 %11 to i32
  %13 = mul i32 %8, %12
  %14 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %15 = add i32 %13, %14
  %16 = icmp ult i32 %15, %5
  br i1 %16, label %17, label %44

17:                                               ; preds = %6
  %18 = zext i32 %15 to i64
  %19 = getelementptr inbounds nuw <4 x i16>, ptr addrspace(1) %0, i64 %18
  %20 = load <4 x i16>, ptr addrspace(1) %19, align 8, !tbaa !26, !alias.scope !14, !noalias !27, !amdgpu.noclobber !24
  %21 = extractelement <4 x i16> %20, i64 1
  %22 = icmp ne i16 %21, 0
  %23 = extractelement <4 x i16> %20, i64 3
  %24 = icmp ne i16 %23, 0
  %25 = select i1 %22, i1 %24, i1 false
  %26 = extractelement <4 x i16> %20, i64 0
  %27 = icmp ult i16 %26, %21
  %28 = select i1 %25, i1 %27, i1 false
  br i1 %28, label %29, label %33

29:                                               ; preds = %17
  %30 = tail call fastcc { i64, i32 } @add_fractions(<4 x i16> noundef %20) #7
  %31 = extractvalue { i64, i32 } %30, 0
  %32 = extractvalue { i64, i32 } %30, 1
  br label %33

33:                                               ; preds = %29, %17
  %34 = phi i32 [ %32, %29 ], [ 0, %17 ]
  %35 = phi i64 [ %31, %29 ], [ 0, %17 ]
  %36 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %18
  store i64 %35, ptr addrspace(1) %36, align 8, !tbaa !28, !alias.scope !17, !noalias !30
  %37 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %18
  store i32 %34, ptr addrspace(1) %37, align 4, !tbaa !5, !alias.scope !19, !noalias !31
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %7) #7, !noalias !25
  %38 = extractelement <4 x i16> %20, i64 2
  %39 = zext i16 %38 to i32
  %40 = call fastcc zeroext i1 @invert(i32 noundef %39, i32 noundef %4, ptr addrspace(5) noundef %7) #7, !noalias !25
  %41 = load i32, ptr addrspace(5) %7, align 4, !noalias !25
  %42 = select i1 %40, i32 %41, i32 -1
  %43 = getelementptr inbounds nuw i32, ptr addrspace(1) %3, i64 %18
  store i32 %42, ptr addrspace(1) %43, align 4, !tbaa !5, !alias.scope !21, !noalias !32
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %7) #7, !noalias !25
  br label %44

44:                                               ; preds = %6, %33
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_gcd_calls(ptr addrspace(1) noalias noundef readonly align 8 captures(none) %0, ptr addrspace(1) noalias noundef writeonly align 8 captures(none) %1, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %2, ptr addrspace(1) noalias noundef writeonly align 4 captures(none) %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #1 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %7 = alloca i32, align 4, addrspace(5)
  %8 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %9 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %10 = getelementptr inbounds nuw i8, ptr addrspace(4) %9, i64 12
  %11 = load i16, ptr addrspace(4) %10, align 4, !range !23, !invariant.load !24, !noundef !24
  %12 = zext nneg i16 %11 to i32
  %13 = mul i32 %8, %12
  %14 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %15 = add i32 %13, %14
  %16 = icmp ult i32 %15, %5
  br i1 %16, label %17, label %44

17:                                               ; preds = %6
  %18 = zext i32 %15 to i64
  %19 = getelementptr inbounds nuw <4 x i16>, ptr addrspace(1) %0, i64 %18
  %20 = load <4 x i16>, ptr addrspace(1) %19, align 8, !tbaa !26
  %21 = extractelement <4 x i16> %20, i64 1
  %22 = icmp ne i16 %21, 0
  %23 = extractelement <4 x i16> %20, i64 3
  %24 = icmp ne i16 %23, 0
  %25 = select i1 %22, i1 %24, i1 false
  %26 = extractelement <4 x i16> %20, i64 0
  %27 = icmp ult i16 %26, %21
  %28 = select i1 %25, i1 %27, i1 false
  br i1 %28, label %29, label %33

29:                                               ; preds = %17
  %30 = tail call fastcc { i64, i32 } @add_fractions(<4 x i16> noundef %20) #7
  %31 = extractvalue { i64, i32 } %30, 0
  %32 = extractvalue { i64, i32 } %30, 1
  br label %33

33:                                               ; preds = %29, %17
  %34 = phi i32 [ %32, %29 ], [ 0, %17 ]
  %35 = phi i64 [ %31, %29 ], [ 0, %17 ]
  %36 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %18
  store i64 %35, ptr addrspace(1) %36, align 8, !tbaa !28
  %37 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %18
  store i32 %34, ptr addrspace(1) %37, align 4, !tbaa !5
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %7) #7
  %38 = extractelement <4 x i16> %20, i64 2
  %39 = zext i16 %38 to i32
  %40 = call fastcc zeroext i1 @invert(i32 noundef %39, i32 noundef %4, ptr addrspace(5) noundef %7) #7
  %41 = load i32, ptr addrspace(5) %7, align 4
  %42 = select i1 %40, i32 %41, i32 -1
  %43 = getelementptr inbounds nuw i32, ptr addrspace(1) %3, i64 %18
  store i32 %42, ptr addrspace(1) %43, align 4, !tbaa !5
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %7) #7
  br label %44

44:                                               ; preds = %6, %33
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(none)
define internal fastcc { i64, i32 } @add_fractions(<4 x i16> noundef %0) unnamed_addr #3 {
  %2 = extractelement <4 x i16> %0, i64 1
  %3 = zext i16 %2 to i32
  %4 = extractelement <4 x i16> %0, i64 3
  %5 = zext i16 %4 to i32
  %6 = tail call fastcc i32 @gcd(i32 noundef %3, i32 noundef %5) #7
  %7 = udiv i32 %3, %6
  %8 = mul nuw i32 %7, %5
  %9 = extractelement <4 x i16> %0, i64 0
  %10 = zext i16 %9 to i64
  %11 = udiv i32 %8, %3
  %12 = zext i32 %11 to i64
  %13 = mul nuw nsw i64 %12, %10
  %14 = extractelement <4 x i16> %0, i64 2
  %15 = zext i16 %14 to i64
  %16 = zext nneg i32 %7 to i64
  %17 = mul nuw nsw i64 %16, %15
  %18 = add nuw nsw i64 %13, %17
  %19 = zext i32 %8 to i64
  %20 = urem i64 %18, %19
  %21 = trunc nuw i64 %20 to i32
  %22 = tail call fastcc i32 @gcd(i32 noundef %8, i32 noundef %21) #7
  %23 = zext i32 %22 to i64
  %24 = udiv i64 %18, %23
  %25 = udiv i32 %8, %22
  %26 = insertvalue { i64, i32 } poison, i64 %24, 0
  %27 = insertvalue { i64, i32 } %26, i32 %25, 1
  ret { i64, i32 } %27
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: write)
define internal fastcc noundef zeroext i1 @invert(i32 noundef range(i32 0, 65536) %0, i32 noundef %1, ptr addrspace(5) noundef writeonly captures(none) %2) unnamed_addr #4 {
  %4 = srem i32 %0, %1
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %17, label %6

6:                                                ; preds = %3, %6
  %7 = phi i32 [ %8, %6 ], [ %1, %3 ]
  %8 = phi i32 [ %13, %6 ], [ %4, %3 ]
  %9 = phi i32 [ %15, %6 ], [ 1, %3 ]
  %10 = phi i32 [ %9, %6 ], [ 0, %3 ]
  %11 = sdiv i32 %7, %8
  %12 = mul nsw i32 %11, %8
  %13 = sub nsw i32 %7, %12
  %14 = mul nsw i32 %11, %9
  %15 = sub nsw i32 %10, %14
  %16 = icmp eq i32 %13, 0
  br i1 %16, label %17, label %6

17:                                               ; preds = %6, %3
  %18 = phi i32 [ 0, %3 ], [ %9, %6 ]
  %19 = phi i32 [ %1, %3 ], [ %8, %6 ]
  %20 = icmp eq i32 %19, 1
  br i1 %20, label %21, label %25

21:                                               ; preds = %17
  %22 = icmp slt i32 %18, 0
  %23 = select i1 %22, i32 %1, i32 0
  %24 = add nsw i32 %23, %18
  store i32 %24, ptr addrspace(5) %2, align 4, !tbaa !5
  br label %25

25:                                               ; preds = %17, %21
  ret i1 %20
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #5

; Function Attrs: nofree noinline norecurse nosync nounwind memory(none)
define internal fastcc range(i32 0, -131070) i32 @gcd(i32 noundef range(i32 0, -131070) %0, i32 noundef range(i32 0, -131071) %1) unnamed_addr #3 {
  %3 = icmp eq i32 %1, 0
  br i1 %3, label %9, label %4

4:                                                ; preds = %2, %4
  %5 = phi i32 [ %6, %4 ], [ %0, %2 ]
  %6 = phi i32 [ %7, %4 ], [ %1, %2 ]
  %7 = urem i32 %5, %6
  %8 = icmp eq i32 %7, 0
  br i1 %8, label %9, label %4

9:                                                ; preds = %4, %2
  %10 = phi i32 [ %0, %2 ], [ %6, %4 ]
  ret i32 %10
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #6

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(none) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #4 = { nofree noinline norecurse nosync nounwind memory(argmem: write) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #5 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #7 = { nounwind }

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
!9 = !{i32 1, i32 1, i32 1, i32 1, i32 0, i32 0}
!10 = !{!"none", !"none", !"none", !"none", !"none", !"none"}
!11 = !{!"ushort4*", !"ulong*", !"uint*", !"int*", !"int", !"uint"}
!12 = !{!"ushort __attribute__((ext_vector_type(4)))*", !"ulong*", !"uint*", !"int*", !"int", !"uint"}
!13 = !{!"restrict const", !"restrict", !"restrict", !"restrict", !"", !""}
!14 = !{!15}
!15 = distinct !{!15, !16, !"__clang_ocl_kern_imp_gcd_calls: argument 0"}
!16 = distinct !{!16, !"__clang_ocl_kern_imp_gcd_calls"}
!17 = !{!18}
!18 = distinct !{!18, !16, !"__clang_ocl_kern_imp_gcd_calls: argument 1"}
!19 = !{!20}
!20 = distinct !{!20, !16, !"__clang_ocl_kern_imp_gcd_calls: argument 2"}
!21 = !{!22}
!22 = distinct !{!22, !16, !"__clang_ocl_kern_imp_gcd_calls: argument 3"}
!23 = !{i16 1, i16 1025}
!24 = !{}
!25 = !{!15, !18, !20, !22}
!26 = !{!7, !7, i64 0}
!27 = !{!18, !20, !22}
!28 = !{!29, !29, i64 0}
!29 = !{!"long", !7, i64 0}
!30 = !{!15, !20, !22}
!31 = !{!15, !18, !22}
!32 = !{!15, !18, !20}
