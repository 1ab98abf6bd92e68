; clang-22 -x hip --cuda-device-only --offload-arch=gfx942 -nogpuinc -O0 -nogpulib -g -fdebug-compilation-dir=. -fno-ident -S -emit-llvm scale.hip
; ModuleID = 'scale.hip'
source_filename = "scale.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

$_Z5twiceIfET_S0_ = comdat any

@_ZL7offsets = internal addrspace(4) constant [2 x float] [float 1.500000e+00, float 2.500000e-01], align 4, !dbg !0
@__hip_cuid_23860f25b41fab11 = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_23860f25b41fab11 to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress noinline norecurse nounwind optnone
define protected amdgpu_kernel void @_Z5scalePfPKf(ptr addrspace(1) noundef %0, ptr addrspace(1) noundef %1) #0 !dbg !17 {
  %3 = alloca ptr, align 8, addrspace(5)
  %4 = alloca ptr, align 8, addrspace(5)
  %5 = alloca ptr, align 8, addrspace(5)
  %6 = alloca ptr, align 8, addrspace(5)
  %7 = alloca i32, align 4, addrspace(5)
  %8 = addrspacecast ptr addrspace(5) %3 to ptr
  %9 = addrspacecast ptr addrspace(5) %4 to ptr
  %10 = addrspacecast ptr addrspace(5) %5 to ptr
  %11 = addrspacecast ptr addrspace(5) %6 to ptr
  %12 = addrspacecast ptr addrspace(5) %7 to ptr
  store ptr addrspace(1) %0, ptr %8, align 8
  %13 = load ptr, ptr %8, align 8
  store ptr addrspace(1) %1, ptr %9, align 8
  %14 = load ptr, ptr %9, align 8
  store ptr %13, ptr %10, align 8
    #dbg_declare(ptr addrspace(5) %5, !23, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !24)
  store ptr %14, ptr %11, align 8
    #dbg_declare(ptr addrspace(5) %6, !25, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !26)
    #dbg_declare(ptr addrspace(5) %7, !27, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !29)
  %15 = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !30
  store i32 %15, ptr %12, align 4, !dbg !29
  %16 = load ptr, ptr %11, align 8, !dbg !31
  %17 = load i32, ptr %12, align 4, !dbg !32
  %18 = sext i32 %17 to i64, !dbg !31
  %19 = getelementptr inbounds float, ptr %16, i64 %18, !dbg !31
  %20 = load float, ptr %19, align 4, !dbg !31
  %21 = call contract noundef float @_Z5twiceIfET_S0_(float noundef %20) #3, !dbg !33
  %22 = load i32, ptr %12, align 4, !dbg !34
  %23 = and i32 %22, 1, !dbg !35
  %24 = sext i32 %23 to i64, !dbg !36
  %25 = getelementptr inbounds [2 x float], ptr addrspacecast (ptr addrspace(4) @_ZL7offsets to ptr), i64 0, i64 %24, !dbg !36
  %26 = load float, ptr %25, align 4, !dbg !36
  %27 = fadd contract float %21, %26, !dbg !37
  %28 = load ptr, ptr %10, align 8, !dbg !38
  %29 = load i32, ptr %12, align 4, !dbg !39
  %30 = sext i32 %29 to i64, !dbg !38
  %31 = getelementptr inbounds float, ptr %28, i64 %30, !dbg !38
  store float %27, ptr %31, align 4, !dbg !40
  ret void, !dbg !41
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent mustprogress noinline nounwind optnone
define linkonce_odr hidden noundef float @_Z5twiceIfET_S0_(float noundef %0) #2 comdat !dbg !42 {
  %2 = alloca float, align 4, addrspace(5)
  %3 = alloca float, align 4, addrspace(5)
  %4 = addrspacecast ptr addrspace(5) %2 to ptr
  %5 = addrspacecast ptr addrspace(5) %3 to ptr
  store float %0, ptr %5, align 4
    #dbg_declare(ptr addrspace(5) %3, !47, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !48)
  %6 = load float, ptr %5, align 4, !dbg !49
  %7 = load float, ptr %5, align 4, !dbg !50
  %8 = fadd contract float %6, %7, !dbg !51
  ret float %8, !dbg !52
}

attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "amdgpu-flat-work-group-size"="1,1024" "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx942" "target-features"="+16-bit-insts,+atomic-buffer-global-pk-add-f16-insts,+atomic-ds-pk-add-16-insts,+atomic-fadd-rtn-insts,+atomic-flat-pk-add-16-insts,+atomic-fmin-fmax-global-f64,+atomic-global-pk-add-bf16-inst,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+fp8-conversion-insts,+fp8-insts,+gfx8-insts,+gfx9-insts,+gfx90a-insts,+gfx940-insts,+lerp-inst,+mai-insts,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64,+xf32-insts" }
attributes #3 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!10, !11, !12, !13, !14, !15, !16}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "offsets", linkageName: "_ZL7offsets", scope: !2, file: !3, line: 2, type: !5, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "scale.hip", directory: ".", checksumkind: CSK_MD5, checksum: "f337bb77abd0e4c0f09eeabfe35e0ca4")
!4 = !{!0}
!5 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 64, elements: !8)
!6 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !7)
!7 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!8 = !{!9}
!9 = !DISubrange(count: 2)
!10 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!11 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!12 = !{i32 7, !"Dwarf Version", i32 5}
!13 = !{i32 2, !"Debug Info Version", i32 3}
!14 = !{i32 1, !"wchar_size", i32 4}
!15 = !{i32 8, !"PIC Level", i32 2}
!16 = !{i32 7, !"frame-pointer", i32 2}
!17 = distinct !DISubprogram(name: "scale", linkageName: "_Z5scalePfPKf", scope: !3, file: !3, line: 4, type: !18, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !22)
!18 = !DISubroutineType(types: !19)
!19 = !{null, !20, !21}
!20 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64, dwarfAddressSpace: 1)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 1)
!22 = !{}
!23 = !DILocalVariable(name: "out", arg: 1, scope: !17, file: !3, line: 4, type: !20)
!24 = !DILocation(line: 4, column: 43, scope: !17)
!25 = !DILocalVariable(name: "in", arg: 2, scope: !17, file: !3, line: 4, type: !21)
!26 = !DILocation(line: 4, column: 61, scope: !17)
!27 = !DILocalVariable(name: "i", scope: !17, file: !3, line: 5, type: !28)
!28 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!29 = !DILocation(line: 5, column: 9, scope: !17)
!30 = !DILocation(line: 5, column: 13, scope: !17)
!31 = !DILocation(line: 6, column: 20, scope: !17)
!32 = !DILocation(line: 6, column: 23, scope: !17)
!33 = !DILocation(line: 6, column: 14, scope: !17)
!34 = !DILocation(line: 6, column: 37, scope: !17)
!35 = !DILocation(line: 6, column: 39, scope: !17)
!36 = !DILocation(line: 6, column: 29, scope: !17)
!37 = !DILocation(line: 6, column: 27, scope: !17)
!38 = !DILocation(line: 6, column: 5, scope: !17)
!39 = !DILocation(line: 6, column: 9, scope: !17)
!40 = !DILocation(line: 6, column: 12, scope: !17)
!41 = !DILocation(line: 7, column: 1, scope: !17)
!42 = distinct !DISubprogram(name: "twice<float>", linkageName: "_Z5twiceIfET_S0_", scope: !3, file: !3, line: 1, type: !43, scopeLine: 1, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, templateParams: !45, retainedNodes: !22)
!43 = !DISubroutineType(types: !44)
!44 = !{!7, !7}
!45 = !{!46}
!46 = !DITemplateTypeParameter(name: "T", type: !7)
!47 = !DILocalVariable(name: "value", arg: 1, scope: !42, file: !3, line: 1, type: !7)
!48 = !DILocation(line: 1, column: 54, scope: !42)
!49 = !DILocation(line: 1, column: 70, scope: !42)
!50 = !DILocation(line: 1, column: 78, scope: !42)
!51 = !DILocation(line: 1, column: 76, scope: !42)
!52 = !DILocation(line: 1, column: 63, scope: !42)
