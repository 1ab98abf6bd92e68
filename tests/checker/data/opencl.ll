; clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx900 -O2 -nogpulib -g -fdebug-compilation-dir=. -fno-ident -S -emit-llvm scale.cl
; ModuleID = 'scale.cl'
source_filename = "scale.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%struct.Item = type { i32, float }

@table = hidden local_unnamed_addr addrspace(4) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4, !dbg !0

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @"gr\C3\B6\C3\9Fe"(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1) local_unnamed_addr #0 !dbg !19 !kernel_arg_addr_space !34 !kernel_arg_access_qual !35 !kernel_arg_type !36 !kernel_arg_base_type !36 !kernel_arg_type_qual !37 {
    #dbg_value(ptr addrspace(1) %0, !32, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !38)
    #dbg_value(ptr addrspace(1) %1, !33, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !38)
    #dbg_value(ptr addrspace(1) %0, !39, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
    #dbg_value(ptr addrspace(1) %1, !42, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !49
    #dbg_value(i32 %3, !43, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
    #dbg_value(float 5.000000e-01, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
    #dbg_value(i32 0, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !50)
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw %struct.Item, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !51, !amdgpu.noclobber !54
  %7 = and i32 %6, 3
    #dbg_value(i32 0, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !50)
    #dbg_value(float 5.000000e-01, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
  %8 = icmp eq i32 %7, 0, !dbg !55
  br i1 %8, label %19, label %9, !dbg !57

9:                                                ; preds = %2, %9
  %10 = phi i32 [ %17, %9 ], [ 0, %2 ]
  %11 = phi float [ %16, %9 ], [ 5.000000e-01, %2 ]
    #dbg_value(i32 %10, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !50)
    #dbg_value(float %11, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
  %12 = zext nneg i32 %10 to i64, !dbg !58
  %13 = getelementptr inbounds nuw i32, ptr addrspace(4) @table, i64 %12, !dbg !58
  %14 = load i32, ptr addrspace(4) %13, align 4, !dbg !58, !tbaa !15
  %15 = sitofp i32 %14 to float, !dbg !58
  %16 = fadd float %11, %15, !dbg !59
    #dbg_value(float %16, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !47)
  %17 = add nuw nsw i32 %10, 1, !dbg !60
    #dbg_value(i32 %17, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !50)
  %18 = icmp eq i32 %17, %7, !dbg !55
  br i1 %18, label %19, label %9, !dbg !57, !llvm.loop !61

19:                                               ; preds = %9, %2
  %20 = phi float [ 5.000000e-01, %2 ], [ %16, %9 ], !dbg !47
  %21 = getelementptr inbounds nuw i8, ptr addrspace(1) %5, i64 4, !dbg !63
  %22 = load float, ptr addrspace(1) %21, align 4, !dbg !63, !tbaa !64, !amdgpu.noclobber !54
  %23 = fmul float %20, %22, !dbg !65
  %24 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %4, !dbg !66
  store float %23, ptr addrspace(1) %24, align 4, !dbg !67, !tbaa !68
  ret void, !dbg !69
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @"__clang_ocl_kern_imp_gr\C3\B6\C3\9Fe"(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1) local_unnamed_addr #1 !dbg !40 !kernel_arg_addr_space !34 !kernel_arg_access_qual !35 !kernel_arg_type !36 !kernel_arg_base_type !36 !kernel_arg_type_qual !37 {
    #dbg_value(ptr addrspace(1) %0, !39, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(ptr addrspace(1) %1, !42, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
  %3 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !71
    #dbg_value(i32 %3, !43, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(float 5.000000e-01, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
    #dbg_value(i32 0, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !72)
  %4 = zext nneg i32 %3 to i64
  %5 = getelementptr inbounds nuw %struct.Item, ptr addrspace(1) %1, i64 %4
  %6 = load i32, ptr addrspace(1) %5, align 4, !tbaa !51
  %7 = and i32 %6, 3
    #dbg_value(i32 0, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !72)
    #dbg_value(float 5.000000e-01, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
  %8 = icmp eq i32 %7, 0, !dbg !73
  br i1 %8, label %9, label %15, !dbg !74

9:                                                ; preds = %15, %2
  %10 = phi float [ 5.000000e-01, %2 ], [ %22, %15 ], !dbg !70
  %11 = getelementptr inbounds nuw i8, ptr addrspace(1) %5, i64 4, !dbg !75
  %12 = load float, ptr addrspace(1) %11, align 4, !dbg !75, !tbaa !64
  %13 = fmul float %10, %12, !dbg !76
  %14 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %4, !dbg !77
  store float %13, ptr addrspace(1) %14, align 4, !dbg !78, !tbaa !68
  ret void, !dbg !79

15:                                               ; preds = %2, %15
  %16 = phi i32 [ %23, %15 ], [ 0, %2 ]
  %17 = phi float [ %22, %15 ], [ 5.000000e-01, %2 ]
    #dbg_value(i32 %16, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !72)
    #dbg_value(float %17, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
  %18 = zext nneg i32 %16 to i64, !dbg !80
  %19 = getelementptr inbounds nuw i32, ptr addrspace(4) @table, i64 %18, !dbg !80
  %20 = load i32, ptr addrspace(4) %19, align 4, !dbg !80, !tbaa !15
  %21 = sitofp i32 %20 to float, !dbg !80
  %22 = fadd float %17, %21, !dbg !81
    #dbg_value(float %22, !44, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !70)
  %23 = add nuw nsw i32 %16, 1, !dbg !82
    #dbg_value(i32 %23, !45, !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef), !72)
  %24 = icmp eq i32 %23, %7, !dbg !73
  br i1 %24, label %9, label %15, !dbg !74, !llvm.loop !83
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!9, !10, !11, !12, !13}
!opencl.ocl.version = !{!14}
!llvm.errno.tbaa = !{!15}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 2, type: !5, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "scale.cl", directory: ".", checksumkind: CSK_MD5, checksum: "46fc42188404aec584dd15263d63a1f1")
!4 = !{!0}
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 128, elements: !7)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !{!8}
!8 = !DISubrange(count: 4)
!9 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!10 = !{i32 7, !"Dwarf Version", i32 5}
!11 = !{i32 2, !"Debug Info Version", i32 3}
!12 = !{i32 1, !"wchar_size", i32 4}
!13 = !{i32 8, !"PIC Level", i32 2}
!14 = !{i32 1, i32 2}
!15 = !{!16, !16, i64 0}
!16 = !{!"int", !17, i64 0}
!17 = !{!"omnipotent char", !18, i64 0}
!18 = !{!"Simple C/C++ TBAA"}
!19 = distinct !DISubprogram(name: "gr\C3\B6\C3\9Fe", scope: !3, file: !3, line: 4, type: !20, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !31)
!20 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !21)
!21 = !{null, !22, !24}
!22 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !23, size: 64)
!23 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!25 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !26)
!26 = !DIDerivedType(tag: DW_TAG_typedef, name: "Item", file: !3, line: 1, baseType: !27)
!27 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !3, line: 1, size: 64, elements: !28)
!28 = !{!29, !30}
!29 = !DIDerivedType(tag: DW_TAG_member, name: "count", scope: !27, file: !3, line: 1, baseType: !6, size: 32)
!30 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !27, file: !3, line: 1, baseType: !23, size: 32, offset: 32)
!31 = !{!32, !33}
!32 = !DILocalVariable(name: "out", arg: 1, scope: !19, file: !3, line: 4, type: !22)
!33 = !DILocalVariable(name: "in", arg: 2, scope: !19, file: !3, line: 4, type: !24)
!34 = !{i32 1, i32 1}
!35 = !{!"none", !"none"}
!36 = !{!"float*", !"Item*"}
!37 = !{!"", !"const"}
!38 = !DILocation(line: 0, scope: !19)
!39 = !DILocalVariable(name: "out", arg: 1, scope: !40, file: !3, line: 4, type: !22)
!40 = distinct !DISubprogram(name: "gr\C3\B6\C3\9Fe", linkageName: "__clang_ocl_kern_imp_gr\C3\B6\C3\9Fe", scope: !3, file: !3, line: 4, type: !20, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !41)
!41 = !{!39, !42, !43, !44, !45}
!42 = !DILocalVariable(name: "in", arg: 2, scope: !40, file: !3, line: 4, type: !24)
!43 = !DILocalVariable(name: "i", scope: !40, file: !3, line: 5, type: !6)
!44 = !DILocalVariable(name: "sum", scope: !40, file: !3, line: 6, type: !23)
!45 = !DILocalVariable(name: "j", scope: !46, file: !3, line: 7, type: !6)
!46 = distinct !DILexicalBlock(scope: !40, file: !3, line: 7, column: 5)
!47 = !DILocation(line: 0, scope: !40, inlinedAt: !48)
!48 = distinct !DILocation(line: 4, column: 63, scope: !19)
!49 = !DILocation(line: 5, column: 13, scope: !40, inlinedAt: !48)
!50 = !DILocation(line: 0, scope: !46, inlinedAt: !48)
!51 = !{!52, !16, i64 0}
!52 = !{!"", !16, i64 0, !53, i64 4}
!53 = !{!"float", !17, i64 0}
!54 = !{}
!55 = !DILocation(line: 7, column: 23, scope: !56, inlinedAt: !48)
!56 = distinct !DILexicalBlock(scope: !46, file: !3, line: 7, column: 5)
!57 = !DILocation(line: 7, column: 5, scope: !46, inlinedAt: !48)
!58 = !DILocation(line: 8, column: 16, scope: !56, inlinedAt: !48)
!59 = !DILocation(line: 8, column: 13, scope: !56, inlinedAt: !48)
!60 = !DILocation(line: 7, column: 45, scope: !56, inlinedAt: !48)
!61 = distinct !{!61, !57, !62}
!62 = !DILocation(line: 8, column: 23, scope: !46, inlinedAt: !48)
!63 = !DILocation(line: 9, column: 26, scope: !40, inlinedAt: !48)
!64 = !{!52, !53, i64 4}
!65 = !DILocation(line: 9, column: 18, scope: !40, inlinedAt: !48)
!66 = !DILocation(line: 9, column: 5, scope: !40, inlinedAt: !48)
!67 = !DILocation(line: 9, column: 12, scope: !40, inlinedAt: !48)
!68 = !{!53, !53, i64 0}
!69 = !DILocation(line: 10, column: 1, scope: !19)
!70 = !DILocation(line: 0, scope: !40)
!71 = !DILocation(line: 5, column: 13, scope: !40)
!72 = !DILocation(line: 0, scope: !46)
!73 = !DILocation(line: 7, column: 23, scope: !56)
!74 = !DILocation(line: 7, column: 5, scope: !46)
!75 = !DILocation(line: 9, column: 26, scope: !40)
!76 = !DILocation(line: 9, column: 18, scope: !40)
!77 = !DILocation(line: 9, column: 5, scope: !40)
!78 = !DILocation(line: 9, column: 12, scope: !40)
!79 = !DILocation(line: 10, column: 1, scope: !40)
!80 = !DILocation(line: 8, column: 16, scope: !56)
!81 = !DILocation(line: 8, column: 13, scope: !56)
!82 = !DILocation(line: 7, column: 45, scope: !56)
!83 = distinct !{!83, !74, !84}
!84 = !DILocation(line: 8, column: 23, scope: !46)
