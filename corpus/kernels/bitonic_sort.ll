; wavediff-case v1: --function=bitonic_sort --grid=256 --block=128 --arg=2=450 --arg=3=1
; ModuleID = 'bitonic_sort.cl'
source_filename = "bitonic_sort.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@bitonic_sort.key = internal unnamed_addr addrspace(3) global [256 x i32] undef, align 4
@bitonic_sort.from = internal unnamed_addr addrspace(3) global [256 x i16] undef, align 2

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @bitonic_sort(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 2 captures(none) %1, i32 noundef %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 !reqd_work_group_size !13 {
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 8
  %8 = icmp samesign ult i32 %5, 256
  br i1 %8, label %9, label %12

9:                                                ; preds = %4
  %10 = icmp eq i32 %3, 0
  %11 = select i1 %10, i32 2147483647, i32 -2147483648
  br label %26

12:                                               ; preds = %34, %4
  %13 = icmp ne i32 %3, 0
  %14 = shl nuw nsw i32 %5, 1
  %15 = and i32 %5, 1
  %16 = icmp eq i32 %15, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %17 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %14
  %18 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %14
  %19 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 4
  %20 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %21 = extractelement <2 x i32> %20, i64 1
  %22 = extractelement <2 x i32> %20, i64 0
  %23 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %14
  %24 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %25 = icmp eq i32 %22, %21
  br i1 %25, label %636, label %640

26:                                               ; preds = %9, %34
  %27 = phi i32 [ %5, %9 ], [ %39, %34 ]
  %28 = or disjoint i32 %27, %7
  %29 = icmp ult i32 %28, %2
  br i1 %29, label %30, label %34

30:                                               ; preds = %26
  %31 = zext i32 %28 to i64
  %32 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %31
  %33 = load i32, ptr addrspace(1) %32, align 4, !tbaa !5, !amdgpu.noclobber !16
  br label %34

34:                                               ; preds = %26, %30
  %35 = phi i32 [ %33, %30 ], [ %11, %26 ]
  %36 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %27
  store i32 %35, ptr addrspace(3) %36, align 4, !tbaa !5
  %37 = trunc i32 %28 to i16
  %38 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %27
  store i16 %37, ptr addrspace(3) %38, align 2, !tbaa !14
  %39 = add nuw nsw i32 %27, 128
  %40 = icmp samesign ult i32 %27, 128
  br i1 %40, label %26, label %12

41:                                               ; preds = %648
  %42 = icmp sle i32 %655, %657
  %43 = xor i1 %13, %42
  br label %46

44:                                               ; preds = %648
  %45 = icmp ule i16 %659, %661
  br label %46

46:                                               ; preds = %44, %41
  %47 = phi i1 [ %45, %44 ], [ %43, %41 ]
  %48 = xor i1 %650, %47
  br i1 %48, label %49, label %50

49:                                               ; preds = %46
  store i32 %657, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %655, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %661, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %659, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %50

50:                                               ; preds = %49, %46
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %51 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %52 = extractelement <2 x i32> %51, i64 1
  %53 = extractelement <2 x i32> %51, i64 0
  %54 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %55 = icmp eq i32 %53, %52
  br i1 %55, label %59, label %56

56:                                               ; preds = %50
  %57 = icmp sle i32 %53, %52
  %58 = xor i1 %13, %57
  br label %63

59:                                               ; preds = %50
  %60 = extractelement <2 x i16> %54, i64 0
  %61 = extractelement <2 x i16> %54, i64 1
  %62 = icmp ule i16 %60, %61
  br label %63

63:                                               ; preds = %59, %56
  %64 = phi i1 [ %62, %59 ], [ %58, %56 ]
  %65 = xor i1 %650, %64
  br i1 %65, label %66, label %68

66:                                               ; preds = %63
  store i32 %52, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %53, ptr addrspace(3) %19, align 4, !tbaa !5
  %67 = shufflevector <2 x i16> %54, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %67, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %68

68:                                               ; preds = %66, %63
  %69 = and i32 %5, 4
  %70 = icmp eq i32 %69, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %71 = and i32 %5, 3
  %72 = sub nsw i32 %14, %71
  %73 = add nsw i32 %72, 4
  %74 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %72
  %75 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %76 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %73
  %77 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %78 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %72
  %79 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %80 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %73
  %81 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %82 = icmp eq i32 %75, %77
  br i1 %82, label %86, label %83

83:                                               ; preds = %68
  %84 = icmp sle i32 %75, %77
  %85 = xor i1 %13, %84
  br label %88

86:                                               ; preds = %68
  %87 = icmp ule i16 %79, %81
  br label %88

88:                                               ; preds = %86, %83
  %89 = phi i1 [ %87, %86 ], [ %85, %83 ]
  %90 = xor i1 %70, %89
  br i1 %90, label %91, label %92

91:                                               ; preds = %88
  store i32 %77, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %75, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %81, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %79, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %92

92:                                               ; preds = %91, %88
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %93 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %94 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %95 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %96 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %97 = icmp eq i32 %93, %94
  br i1 %97, label %101, label %98

98:                                               ; preds = %92
  %99 = icmp sle i32 %93, %94
  %100 = xor i1 %13, %99
  br label %103

101:                                              ; preds = %92
  %102 = icmp ule i16 %95, %96
  br label %103

103:                                              ; preds = %101, %98
  %104 = phi i1 [ %102, %101 ], [ %100, %98 ]
  %105 = xor i1 %70, %104
  br i1 %105, label %106, label %107

106:                                              ; preds = %103
  store i32 %94, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %93, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %96, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %95, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %107

107:                                              ; preds = %106, %103
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %108 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %109 = extractelement <2 x i32> %108, i64 1
  %110 = extractelement <2 x i32> %108, i64 0
  %111 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %112 = icmp eq i32 %110, %109
  br i1 %112, label %116, label %113

113:                                              ; preds = %107
  %114 = icmp sle i32 %110, %109
  %115 = xor i1 %13, %114
  br label %120

116:                                              ; preds = %107
  %117 = extractelement <2 x i16> %111, i64 0
  %118 = extractelement <2 x i16> %111, i64 1
  %119 = icmp ule i16 %117, %118
  br label %120

120:                                              ; preds = %116, %113
  %121 = phi i1 [ %119, %116 ], [ %115, %113 ]
  %122 = xor i1 %70, %121
  br i1 %122, label %123, label %125

123:                                              ; preds = %120
  store i32 %109, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %110, ptr addrspace(3) %19, align 4, !tbaa !5
  %124 = shufflevector <2 x i16> %111, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %124, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %125

125:                                              ; preds = %123, %120
  %126 = and i32 %5, 8
  %127 = icmp eq i32 %126, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %128 = and i32 %5, 7
  %129 = sub nsw i32 %14, %128
  %130 = add nsw i32 %129, 8
  %131 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %129
  %132 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %133 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %130
  %134 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %135 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %129
  %136 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %137 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %130
  %138 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %139 = icmp eq i32 %132, %134
  br i1 %139, label %143, label %140

140:                                              ; preds = %125
  %141 = icmp sle i32 %132, %134
  %142 = xor i1 %13, %141
  br label %145

143:                                              ; preds = %125
  %144 = icmp ule i16 %136, %138
  br label %145

145:                                              ; preds = %143, %140
  %146 = phi i1 [ %144, %143 ], [ %142, %140 ]
  %147 = xor i1 %127, %146
  br i1 %147, label %148, label %149

148:                                              ; preds = %145
  store i32 %134, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %132, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %138, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %136, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %149

149:                                              ; preds = %148, %145
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %150 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %151 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %152 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %153 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %154 = icmp eq i32 %150, %151
  br i1 %154, label %158, label %155

155:                                              ; preds = %149
  %156 = icmp sle i32 %150, %151
  %157 = xor i1 %13, %156
  br label %160

158:                                              ; preds = %149
  %159 = icmp ule i16 %152, %153
  br label %160

160:                                              ; preds = %158, %155
  %161 = phi i1 [ %159, %158 ], [ %157, %155 ]
  %162 = xor i1 %127, %161
  br i1 %162, label %163, label %164

163:                                              ; preds = %160
  store i32 %151, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %150, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %153, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %152, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %164

164:                                              ; preds = %163, %160
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %165 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %166 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %167 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %168 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %169 = icmp eq i32 %165, %166
  br i1 %169, label %173, label %170

170:                                              ; preds = %164
  %171 = icmp sle i32 %165, %166
  %172 = xor i1 %13, %171
  br label %175

173:                                              ; preds = %164
  %174 = icmp ule i16 %167, %168
  br label %175

175:                                              ; preds = %173, %170
  %176 = phi i1 [ %174, %173 ], [ %172, %170 ]
  %177 = xor i1 %127, %176
  br i1 %177, label %178, label %179

178:                                              ; preds = %175
  store i32 %166, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %165, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %168, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %167, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %179

179:                                              ; preds = %178, %175
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %180 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %181 = extractelement <2 x i32> %180, i64 1
  %182 = extractelement <2 x i32> %180, i64 0
  %183 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %184 = icmp eq i32 %182, %181
  br i1 %184, label %188, label %185

185:                                              ; preds = %179
  %186 = icmp sle i32 %182, %181
  %187 = xor i1 %13, %186
  br label %192

188:                                              ; preds = %179
  %189 = extractelement <2 x i16> %183, i64 0
  %190 = extractelement <2 x i16> %183, i64 1
  %191 = icmp ule i16 %189, %190
  br label %192

192:                                              ; preds = %188, %185
  %193 = phi i1 [ %191, %188 ], [ %187, %185 ]
  %194 = xor i1 %127, %193
  br i1 %194, label %195, label %197

195:                                              ; preds = %192
  store i32 %181, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %182, ptr addrspace(3) %19, align 4, !tbaa !5
  %196 = shufflevector <2 x i16> %183, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %196, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %197

197:                                              ; preds = %195, %192
  %198 = and i32 %5, 16
  %199 = icmp eq i32 %198, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %200 = and i32 %5, 15
  %201 = sub nsw i32 %14, %200
  %202 = add nsw i32 %201, 16
  %203 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %201
  %204 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %205 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %202
  %206 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %207 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %201
  %208 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %209 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %202
  %210 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %211 = icmp eq i32 %204, %206
  br i1 %211, label %215, label %212

212:                                              ; preds = %197
  %213 = icmp sle i32 %204, %206
  %214 = xor i1 %13, %213
  br label %217

215:                                              ; preds = %197
  %216 = icmp ule i16 %208, %210
  br label %217

217:                                              ; preds = %215, %212
  %218 = phi i1 [ %216, %215 ], [ %214, %212 ]
  %219 = xor i1 %199, %218
  br i1 %219, label %220, label %221

220:                                              ; preds = %217
  store i32 %206, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %204, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %210, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %208, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %221

221:                                              ; preds = %220, %217
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %222 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %223 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %224 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %225 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %226 = icmp eq i32 %222, %223
  br i1 %226, label %230, label %227

227:                                              ; preds = %221
  %228 = icmp sle i32 %222, %223
  %229 = xor i1 %13, %228
  br label %232

230:                                              ; preds = %221
  %231 = icmp ule i16 %224, %225
  br label %232

232:                                              ; preds = %230, %227
  %233 = phi i1 [ %231, %230 ], [ %229, %227 ]
  %234 = xor i1 %199, %233
  br i1 %234, label %235, label %236

235:                                              ; preds = %232
  store i32 %223, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %222, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %225, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %224, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %236

236:                                              ; preds = %235, %232
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %237 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %238 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %239 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %240 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %241 = icmp eq i32 %237, %238
  br i1 %241, label %245, label %242

242:                                              ; preds = %236
  %243 = icmp sle i32 %237, %238
  %244 = xor i1 %13, %243
  br label %247

245:                                              ; preds = %236
  %246 = icmp ule i16 %239, %240
  br label %247

247:                                              ; preds = %245, %242
  %248 = phi i1 [ %246, %245 ], [ %244, %242 ]
  %249 = xor i1 %199, %248
  br i1 %249, label %250, label %251

250:                                              ; preds = %247
  store i32 %238, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %237, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %240, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %239, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %251

251:                                              ; preds = %250, %247
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %252 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %253 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %254 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %255 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %256 = icmp eq i32 %252, %253
  br i1 %256, label %260, label %257

257:                                              ; preds = %251
  %258 = icmp sle i32 %252, %253
  %259 = xor i1 %13, %258
  br label %262

260:                                              ; preds = %251
  %261 = icmp ule i16 %254, %255
  br label %262

262:                                              ; preds = %260, %257
  %263 = phi i1 [ %261, %260 ], [ %259, %257 ]
  %264 = xor i1 %199, %263
  br i1 %264, label %265, label %266

265:                                              ; preds = %262
  store i32 %253, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %252, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %255, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %254, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %266

266:                                              ; preds = %265, %262
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %267 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %268 = extractelement <2 x i32> %267, i64 1
  %269 = extractelement <2 x i32> %267, i64 0
  %270 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %271 = icmp eq i32 %269, %268
  br i1 %271, label %275, label %272

272:                                              ; preds = %266
  %273 = icmp sle i32 %269, %268
  %274 = xor i1 %13, %273
  br label %279

275:                                              ; preds = %266
  %276 = extractelement <2 x i16> %270, i64 0
  %277 = extractelement <2 x i16> %270, i64 1
  %278 = icmp ule i16 %276, %277
  br label %279

279:                                              ; preds = %275, %272
  %280 = phi i1 [ %278, %275 ], [ %274, %272 ]
  %281 = xor i1 %199, %280
  br i1 %281, label %282, label %284

282:                                              ; preds = %279
  store i32 %268, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %269, ptr addrspace(3) %19, align 4, !tbaa !5
  %283 = shufflevector <2 x i16> %270, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %283, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %284

284:                                              ; preds = %282, %279
  %285 = and i32 %5, 32
  %286 = icmp eq i32 %285, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %287 = and i32 %5, 31
  %288 = sub nsw i32 %14, %287
  %289 = add nsw i32 %288, 32
  %290 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %288
  %291 = load i32, ptr addrspace(3) %290, align 4, !tbaa !5
  %292 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %289
  %293 = load i32, ptr addrspace(3) %292, align 4, !tbaa !5
  %294 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %288
  %295 = load i16, ptr addrspace(3) %294, align 2, !tbaa !14
  %296 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %289
  %297 = load i16, ptr addrspace(3) %296, align 2, !tbaa !14
  %298 = icmp eq i32 %291, %293
  br i1 %298, label %302, label %299

299:                                              ; preds = %284
  %300 = icmp sle i32 %291, %293
  %301 = xor i1 %13, %300
  br label %304

302:                                              ; preds = %284
  %303 = icmp ule i16 %295, %297
  br label %304

304:                                              ; preds = %302, %299
  %305 = phi i1 [ %303, %302 ], [ %301, %299 ]
  %306 = xor i1 %286, %305
  br i1 %306, label %307, label %308

307:                                              ; preds = %304
  store i32 %293, ptr addrspace(3) %290, align 4, !tbaa !5
  store i32 %291, ptr addrspace(3) %292, align 4, !tbaa !5
  store i16 %297, ptr addrspace(3) %294, align 2, !tbaa !14
  store i16 %295, ptr addrspace(3) %296, align 2, !tbaa !14
  br label %308

308:                                              ; preds = %307, %304
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %309 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %310 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %311 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %312 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %313 = icmp eq i32 %309, %310
  br i1 %313, label %317, label %314

314:                                              ; preds = %308
  %315 = icmp sle i32 %309, %310
  %316 = xor i1 %13, %315
  br label %319

317:                                              ; preds = %308
  %318 = icmp ule i16 %311, %312
  br label %319

319:                                              ; preds = %317, %314
  %320 = phi i1 [ %318, %317 ], [ %316, %314 ]
  %321 = xor i1 %286, %320
  br i1 %321, label %322, label %323

322:                                              ; preds = %319
  store i32 %310, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %309, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %312, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %311, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %323

323:                                              ; preds = %322, %319
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %324 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %325 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %326 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %327 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %328 = icmp eq i32 %324, %325
  br i1 %328, label %332, label %329

329:                                              ; preds = %323
  %330 = icmp sle i32 %324, %325
  %331 = xor i1 %13, %330
  br label %334

332:                                              ; preds = %323
  %333 = icmp ule i16 %326, %327
  br label %334

334:                                              ; preds = %332, %329
  %335 = phi i1 [ %333, %332 ], [ %331, %329 ]
  %336 = xor i1 %286, %335
  br i1 %336, label %337, label %338

337:                                              ; preds = %334
  store i32 %325, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %324, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %327, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %326, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %338

338:                                              ; preds = %337, %334
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %339 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %340 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %341 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %342 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %343 = icmp eq i32 %339, %340
  br i1 %343, label %347, label %344

344:                                              ; preds = %338
  %345 = icmp sle i32 %339, %340
  %346 = xor i1 %13, %345
  br label %349

347:                                              ; preds = %338
  %348 = icmp ule i16 %341, %342
  br label %349

349:                                              ; preds = %347, %344
  %350 = phi i1 [ %348, %347 ], [ %346, %344 ]
  %351 = xor i1 %286, %350
  br i1 %351, label %352, label %353

352:                                              ; preds = %349
  store i32 %340, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %339, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %342, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %341, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %353

353:                                              ; preds = %352, %349
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %354 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %355 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %356 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %357 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %358 = icmp eq i32 %354, %355
  br i1 %358, label %362, label %359

359:                                              ; preds = %353
  %360 = icmp sle i32 %354, %355
  %361 = xor i1 %13, %360
  br label %364

362:                                              ; preds = %353
  %363 = icmp ule i16 %356, %357
  br label %364

364:                                              ; preds = %362, %359
  %365 = phi i1 [ %363, %362 ], [ %361, %359 ]
  %366 = xor i1 %286, %365
  br i1 %366, label %367, label %368

367:                                              ; preds = %364
  store i32 %355, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %354, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %357, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %356, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %368

368:                                              ; preds = %367, %364
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %369 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %370 = extractelement <2 x i32> %369, i64 1
  %371 = extractelement <2 x i32> %369, i64 0
  %372 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %373 = icmp eq i32 %371, %370
  br i1 %373, label %377, label %374

374:                                              ; preds = %368
  %375 = icmp sle i32 %371, %370
  %376 = xor i1 %13, %375
  br label %381

377:                                              ; preds = %368
  %378 = extractelement <2 x i16> %372, i64 0
  %379 = extractelement <2 x i16> %372, i64 1
  %380 = icmp ule i16 %378, %379
  br label %381

381:                                              ; preds = %377, %374
  %382 = phi i1 [ %380, %377 ], [ %376, %374 ]
  %383 = xor i1 %286, %382
  br i1 %383, label %384, label %386

384:                                              ; preds = %381
  store i32 %370, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %371, ptr addrspace(3) %19, align 4, !tbaa !5
  %385 = shufflevector <2 x i16> %372, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %385, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %386

386:                                              ; preds = %384, %381
  %387 = and i32 %5, 64
  %388 = icmp eq i32 %387, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %389 = and i32 %5, 63
  %390 = sub nsw i32 %14, %389
  %391 = add nsw i32 %390, 64
  %392 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %390
  %393 = load i32, ptr addrspace(3) %392, align 4, !tbaa !5
  %394 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %391
  %395 = load i32, ptr addrspace(3) %394, align 4, !tbaa !5
  %396 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %390
  %397 = load i16, ptr addrspace(3) %396, align 2, !tbaa !14
  %398 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %391
  %399 = load i16, ptr addrspace(3) %398, align 2, !tbaa !14
  %400 = icmp eq i32 %393, %395
  br i1 %400, label %404, label %401

401:                                              ; preds = %386
  %402 = icmp sle i32 %393, %395
  %403 = xor i1 %13, %402
  br label %406

404:                                              ; preds = %386
  %405 = icmp ule i16 %397, %399
  br label %406

406:                                              ; preds = %404, %401
  %407 = phi i1 [ %405, %404 ], [ %403, %401 ]
  %408 = xor i1 %388, %407
  br i1 %408, label %409, label %410

409:                                              ; preds = %406
  store i32 %395, ptr addrspace(3) %392, align 4, !tbaa !5
  store i32 %393, ptr addrspace(3) %394, align 4, !tbaa !5
  store i16 %399, ptr addrspace(3) %396, align 2, !tbaa !14
  store i16 %397, ptr addrspace(3) %398, align 2, !tbaa !14
  br label %410

410:                                              ; preds = %409, %406
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %411 = load i32, ptr addrspace(3) %290, align 4, !tbaa !5
  %412 = load i32, ptr addrspace(3) %292, align 4, !tbaa !5
  %413 = load i16, ptr addrspace(3) %294, align 2, !tbaa !14
  %414 = load i16, ptr addrspace(3) %296, align 2, !tbaa !14
  %415 = icmp eq i32 %411, %412
  br i1 %415, label %419, label %416

416:                                              ; preds = %410
  %417 = icmp sle i32 %411, %412
  %418 = xor i1 %13, %417
  br label %421

419:                                              ; preds = %410
  %420 = icmp ule i16 %413, %414
  br label %421

421:                                              ; preds = %419, %416
  %422 = phi i1 [ %420, %419 ], [ %418, %416 ]
  %423 = xor i1 %388, %422
  br i1 %423, label %424, label %425

424:                                              ; preds = %421
  store i32 %412, ptr addrspace(3) %290, align 4, !tbaa !5
  store i32 %411, ptr addrspace(3) %292, align 4, !tbaa !5
  store i16 %414, ptr addrspace(3) %294, align 2, !tbaa !14
  store i16 %413, ptr addrspace(3) %296, align 2, !tbaa !14
  br label %425

425:                                              ; preds = %424, %421
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %426 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %427 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %428 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %429 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %430 = icmp eq i32 %426, %427
  br i1 %430, label %434, label %431

431:                                              ; preds = %425
  %432 = icmp sle i32 %426, %427
  %433 = xor i1 %13, %432
  br label %436

434:                                              ; preds = %425
  %435 = icmp ule i16 %428, %429
  br label %436

436:                                              ; preds = %434, %431
  %437 = phi i1 [ %435, %434 ], [ %433, %431 ]
  %438 = xor i1 %388, %437
  br i1 %438, label %439, label %440

439:                                              ; preds = %436
  store i32 %427, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %426, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %429, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %428, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %440

440:                                              ; preds = %439, %436
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %441 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %442 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %443 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %444 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %445 = icmp eq i32 %441, %442
  br i1 %445, label %449, label %446

446:                                              ; preds = %440
  %447 = icmp sle i32 %441, %442
  %448 = xor i1 %13, %447
  br label %451

449:                                              ; preds = %440
  %450 = icmp ule i16 %443, %444
  br label %451

451:                                              ; preds = %449, %446
  %452 = phi i1 [ %450, %449 ], [ %448, %446 ]
  %453 = xor i1 %388, %452
  br i1 %453, label %454, label %455

454:                                              ; preds = %451
  store i32 %442, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %441, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %444, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %443, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %455

455:                                              ; preds = %454, %451
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %456 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %457 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %458 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %459 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %460 = icmp eq i32 %456, %457
  br i1 %460, label %464, label %461

461:                                              ; preds = %455
  %462 = icmp sle i32 %456, %457
  %463 = xor i1 %13, %462
  br label %466

464:                                              ; preds = %455
  %465 = icmp ule i16 %458, %459
  br label %466

466:                                              ; preds = %464, %461
  %467 = phi i1 [ %465, %464 ], [ %463, %461 ]
  %468 = xor i1 %388, %467
  br i1 %468, label %469, label %470

469:                                              ; preds = %466
  store i32 %457, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %456, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %459, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %458, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %470

470:                                              ; preds = %469, %466
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %471 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %472 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %473 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %474 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %475 = icmp eq i32 %471, %472
  br i1 %475, label %479, label %476

476:                                              ; preds = %470
  %477 = icmp sle i32 %471, %472
  %478 = xor i1 %13, %477
  br label %481

479:                                              ; preds = %470
  %480 = icmp ule i16 %473, %474
  br label %481

481:                                              ; preds = %479, %476
  %482 = phi i1 [ %480, %479 ], [ %478, %476 ]
  %483 = xor i1 %388, %482
  br i1 %483, label %484, label %485

484:                                              ; preds = %481
  store i32 %472, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %471, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %474, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %473, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %485

485:                                              ; preds = %484, %481
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %486 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %487 = extractelement <2 x i32> %486, i64 1
  %488 = extractelement <2 x i32> %486, i64 0
  %489 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %490 = icmp eq i32 %488, %487
  br i1 %490, label %494, label %491

491:                                              ; preds = %485
  %492 = icmp sle i32 %488, %487
  %493 = xor i1 %13, %492
  br label %498

494:                                              ; preds = %485
  %495 = extractelement <2 x i16> %489, i64 0
  %496 = extractelement <2 x i16> %489, i64 1
  %497 = icmp ule i16 %495, %496
  br label %498

498:                                              ; preds = %494, %491
  %499 = phi i1 [ %497, %494 ], [ %493, %491 ]
  %500 = xor i1 %388, %499
  br i1 %500, label %501, label %503

501:                                              ; preds = %498
  store i32 %487, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %488, ptr addrspace(3) %19, align 4, !tbaa !5
  %502 = shufflevector <2 x i16> %489, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %502, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %503

503:                                              ; preds = %501, %498
  %504 = and i32 %5, 128
  %505 = icmp eq i32 %504, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %506 = and i32 %5, 127
  %507 = sub nsw i32 %14, %506
  %508 = add nsw i32 %507, 128
  %509 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %507
  %510 = load i32, ptr addrspace(3) %509, align 4, !tbaa !5
  %511 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %508
  %512 = load i32, ptr addrspace(3) %511, align 4, !tbaa !5
  %513 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %507
  %514 = load i16, ptr addrspace(3) %513, align 2, !tbaa !14
  %515 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %508
  %516 = load i16, ptr addrspace(3) %515, align 2, !tbaa !14
  %517 = icmp eq i32 %510, %512
  br i1 %517, label %521, label %518

518:                                              ; preds = %503
  %519 = icmp sle i32 %510, %512
  %520 = xor i1 %13, %519
  br label %523

521:                                              ; preds = %503
  %522 = icmp ule i16 %514, %516
  br label %523

523:                                              ; preds = %521, %518
  %524 = phi i1 [ %522, %521 ], [ %520, %518 ]
  %525 = xor i1 %505, %524
  br i1 %525, label %526, label %527

526:                                              ; preds = %523
  store i32 %512, ptr addrspace(3) %509, align 4, !tbaa !5
  store i32 %510, ptr addrspace(3) %511, align 4, !tbaa !5
  store i16 %516, ptr addrspace(3) %513, align 2, !tbaa !14
  store i16 %514, ptr addrspace(3) %515, align 2, !tbaa !14
  br label %527

527:                                              ; preds = %526, %523
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %528 = load i32, ptr addrspace(3) %392, align 4, !tbaa !5
  %529 = load i32, ptr addrspace(3) %394, align 4, !tbaa !5
  %530 = load i16, ptr addrspace(3) %396, align 2, !tbaa !14
  %531 = load i16, ptr addrspace(3) %398, align 2, !tbaa !14
  %532 = icmp eq i32 %528, %529
  br i1 %532, label %536, label %533

533:                                              ; preds = %527
  %534 = icmp sle i32 %528, %529
  %535 = xor i1 %13, %534
  br label %538

536:                                              ; preds = %527
  %537 = icmp ule i16 %530, %531
  br label %538

538:                                              ; preds = %536, %533
  %539 = phi i1 [ %537, %536 ], [ %535, %533 ]
  %540 = xor i1 %505, %539
  br i1 %540, label %541, label %542

541:                                              ; preds = %538
  store i32 %529, ptr addrspace(3) %392, align 4, !tbaa !5
  store i32 %528, ptr addrspace(3) %394, align 4, !tbaa !5
  store i16 %531, ptr addrspace(3) %396, align 2, !tbaa !14
  store i16 %530, ptr addrspace(3) %398, align 2, !tbaa !14
  br label %542

542:                                              ; preds = %541, %538
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %543 = load i32, ptr addrspace(3) %290, align 4, !tbaa !5
  %544 = load i32, ptr addrspace(3) %292, align 4, !tbaa !5
  %545 = load i16, ptr addrspace(3) %294, align 2, !tbaa !14
  %546 = load i16, ptr addrspace(3) %296, align 2, !tbaa !14
  %547 = icmp eq i32 %543, %544
  br i1 %547, label %551, label %548

548:                                              ; preds = %542
  %549 = icmp sle i32 %543, %544
  %550 = xor i1 %13, %549
  br label %553

551:                                              ; preds = %542
  %552 = icmp ule i16 %545, %546
  br label %553

553:                                              ; preds = %551, %548
  %554 = phi i1 [ %552, %551 ], [ %550, %548 ]
  %555 = xor i1 %505, %554
  br i1 %555, label %556, label %557

556:                                              ; preds = %553
  store i32 %544, ptr addrspace(3) %290, align 4, !tbaa !5
  store i32 %543, ptr addrspace(3) %292, align 4, !tbaa !5
  store i16 %546, ptr addrspace(3) %294, align 2, !tbaa !14
  store i16 %545, ptr addrspace(3) %296, align 2, !tbaa !14
  br label %557

557:                                              ; preds = %556, %553
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %558 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %559 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %560 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %561 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %562 = icmp eq i32 %558, %559
  br i1 %562, label %566, label %563

563:                                              ; preds = %557
  %564 = icmp sle i32 %558, %559
  %565 = xor i1 %13, %564
  br label %568

566:                                              ; preds = %557
  %567 = icmp ule i16 %560, %561
  br label %568

568:                                              ; preds = %566, %563
  %569 = phi i1 [ %567, %566 ], [ %565, %563 ]
  %570 = xor i1 %505, %569
  br i1 %570, label %571, label %572

571:                                              ; preds = %568
  store i32 %559, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %558, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %561, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %560, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %572

572:                                              ; preds = %571, %568
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %573 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %574 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %575 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %576 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %577 = icmp eq i32 %573, %574
  br i1 %577, label %581, label %578

578:                                              ; preds = %572
  %579 = icmp sle i32 %573, %574
  %580 = xor i1 %13, %579
  br label %583

581:                                              ; preds = %572
  %582 = icmp ule i16 %575, %576
  br label %583

583:                                              ; preds = %581, %578
  %584 = phi i1 [ %582, %581 ], [ %580, %578 ]
  %585 = xor i1 %505, %584
  br i1 %585, label %586, label %587

586:                                              ; preds = %583
  store i32 %574, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %573, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %576, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %575, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %587

587:                                              ; preds = %586, %583
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %588 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %589 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %590 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %591 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %592 = icmp eq i32 %588, %589
  br i1 %592, label %596, label %593

593:                                              ; preds = %587
  %594 = icmp sle i32 %588, %589
  %595 = xor i1 %13, %594
  br label %598

596:                                              ; preds = %587
  %597 = icmp ule i16 %590, %591
  br label %598

598:                                              ; preds = %596, %593
  %599 = phi i1 [ %597, %596 ], [ %595, %593 ]
  %600 = xor i1 %505, %599
  br i1 %600, label %601, label %602

601:                                              ; preds = %598
  store i32 %589, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %588, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %591, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %590, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %602

602:                                              ; preds = %601, %598
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %603 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %604 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %605 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %606 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %607 = icmp eq i32 %603, %604
  br i1 %607, label %611, label %608

608:                                              ; preds = %602
  %609 = icmp sle i32 %603, %604
  %610 = xor i1 %13, %609
  br label %613

611:                                              ; preds = %602
  %612 = icmp ule i16 %605, %606
  br label %613

613:                                              ; preds = %611, %608
  %614 = phi i1 [ %612, %611 ], [ %610, %608 ]
  %615 = xor i1 %505, %614
  br i1 %615, label %616, label %617

616:                                              ; preds = %613
  store i32 %604, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %603, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %606, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %605, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %617

617:                                              ; preds = %616, %613
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %618 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %619 = extractelement <2 x i32> %618, i64 1
  %620 = extractelement <2 x i32> %618, i64 0
  %621 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %622 = icmp eq i32 %620, %619
  br i1 %622, label %626, label %623

623:                                              ; preds = %617
  %624 = icmp sle i32 %620, %619
  %625 = xor i1 %13, %624
  br label %630

626:                                              ; preds = %617
  %627 = extractelement <2 x i16> %621, i64 0
  %628 = extractelement <2 x i16> %621, i64 1
  %629 = icmp ule i16 %627, %628
  br label %630

630:                                              ; preds = %626, %623
  %631 = phi i1 [ %629, %626 ], [ %625, %623 ]
  %632 = xor i1 %505, %631
  br i1 %632, label %633, label %635

633:                                              ; preds = %630
  store i32 %619, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %620, ptr addrspace(3) %19, align 4, !tbaa !5
  %634 = shufflevector <2 x i16> %621, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %634, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %635

635:                                              ; preds = %633, %630
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %8, label %663, label %677

636:                                              ; preds = %12
  %637 = extractelement <2 x i16> %24, i64 0
  %638 = extractelement <2 x i16> %24, i64 1
  %639 = icmp ule i16 %637, %638
  br label %643

640:                                              ; preds = %12
  %641 = icmp sle i32 %22, %21
  %642 = xor i1 %13, %641
  br label %643

643:                                              ; preds = %640, %636
  %644 = phi i1 [ %639, %636 ], [ %642, %640 ]
  %645 = xor i1 %16, %644
  br i1 %645, label %646, label %648

646:                                              ; preds = %643
  store i32 %21, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %22, ptr addrspace(3) %19, align 4, !tbaa !5
  %647 = shufflevector <2 x i16> %24, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %647, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %648

648:                                              ; preds = %646, %643
  %649 = and i32 %5, 2
  %650 = icmp eq i32 %649, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %651 = and i32 %5, 1
  %652 = sub nsw i32 %14, %651
  %653 = add nsw i32 %652, 2
  %654 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %652
  %655 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %656 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %653
  %657 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %658 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %652
  %659 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %660 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %653
  %661 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %662 = icmp eq i32 %655, %657
  br i1 %662, label %44, label %41

663:                                              ; preds = %635, %667
  %664 = phi i32 [ %675, %667 ], [ %5, %635 ]
  %665 = or disjoint i32 %664, %7
  %666 = icmp ult i32 %665, %2
  br i1 %666, label %667, label %677

667:                                              ; preds = %663
  %668 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %664
  %669 = load i32, ptr addrspace(3) %668, align 4, !tbaa !5
  %670 = zext i32 %665 to i64
  %671 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %670
  store i32 %669, ptr addrspace(1) %671, align 4, !tbaa !5
  %672 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %664
  %673 = load i16, ptr addrspace(3) %672, align 2, !tbaa !14
  %674 = getelementptr inbounds nuw i16, ptr addrspace(1) %1, i64 %670
  store i16 %673, ptr addrspace(1) %674, align 2, !tbaa !14
  %675 = add nuw nsw i32 %664, 128
  %676 = icmp samesign ult i32 %664, 128
  br i1 %676, label %663, label %677

677:                                              ; preds = %663, %667, %635
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_bitonic_sort(ptr addrspace(1) noundef align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 2 captures(none) %1, i32 noundef %2, i32 noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !9 !kernel_arg_access_qual !10 !kernel_arg_type !11 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 !reqd_work_group_size !13 {
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 8
  %8 = icmp samesign ult i32 %5, 256
  br i1 %8, label %9, label %12

9:                                                ; preds = %4
  %10 = icmp eq i32 %3, 0
  %11 = select i1 %10, i32 2147483647, i32 -2147483648
  br label %26

12:                                               ; preds = %34, %4
  %13 = icmp ne i32 %3, 0
  %14 = shl nuw nsw i32 %5, 1
  %15 = and i32 %5, 1
  %16 = icmp eq i32 %15, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %17 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %14
  %18 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %14
  %19 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 4
  %20 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %21 = extractelement <2 x i32> %20, i64 1
  %22 = extractelement <2 x i32> %20, i64 0
  %23 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %14
  %24 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %25 = icmp eq i32 %22, %21
  br i1 %25, label %636, label %640

26:                                               ; preds = %9, %34
  %27 = phi i32 [ %5, %9 ], [ %39, %34 ]
  %28 = or disjoint i32 %27, %7
  %29 = icmp ult i32 %28, %2
  br i1 %29, label %30, label %34

30:                                               ; preds = %26
  %31 = zext i32 %28 to i64
  %32 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %31
  %33 = load i32, ptr addrspace(1) %32, align 4, !tbaa !5
  br label %34

34:                                               ; preds = %26, %30
  %35 = phi i32 [ %33, %30 ], [ %11, %26 ]
  %36 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %27
  store i32 %35, ptr addrspace(3) %36, align 4, !tbaa !5
  %37 = trunc i32 %28 to i16
  %38 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %27
  store i16 %37, ptr addrspace(3) %38, align 2, !tbaa !14
  %39 = add nuw nsw i32 %27, 128
  %40 = icmp samesign ult i32 %27, 128
  br i1 %40, label %26, label %12

41:                                               ; preds = %648
  %42 = icmp sle i32 %655, %657
  %43 = xor i1 %13, %42
  br label %46

44:                                               ; preds = %648
  %45 = icmp ule i16 %659, %661
  br label %46

46:                                               ; preds = %44, %41
  %47 = phi i1 [ %45, %44 ], [ %43, %41 ]
  %48 = xor i1 %650, %47
  br i1 %48, label %49, label %50

49:                                               ; preds = %46
  store i32 %657, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %655, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %661, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %659, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %50

50:                                               ; preds = %49, %46
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %51 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %52 = extractelement <2 x i32> %51, i64 1
  %53 = extractelement <2 x i32> %51, i64 0
  %54 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %55 = icmp eq i32 %53, %52
  br i1 %55, label %59, label %56

56:                                               ; preds = %50
  %57 = icmp sle i32 %53, %52
  %58 = xor i1 %13, %57
  br label %63

59:                                               ; preds = %50
  %60 = extractelement <2 x i16> %54, i64 0
  %61 = extractelement <2 x i16> %54, i64 1
  %62 = icmp ule i16 %60, %61
  br label %63

63:                                               ; preds = %59, %56
  %64 = phi i1 [ %62, %59 ], [ %58, %56 ]
  %65 = xor i1 %650, %64
  br i1 %65, label %66, label %68

66:                                               ; preds = %63
  store i32 %52, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %53, ptr addrspace(3) %19, align 4, !tbaa !5
  %67 = shufflevector <2 x i16> %54, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %67, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %68

68:                                               ; preds = %66, %63
  %69 = and i32 %5, 4
  %70 = icmp eq i32 %69, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %71 = and i32 %5, 3
  %72 = sub nsw i32 %14, %71
  %73 = add nsw i32 %72, 4
  %74 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %72
  %75 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %76 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %73
  %77 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %78 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %72
  %79 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %80 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %73
  %81 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %82 = icmp eq i32 %75, %77
  br i1 %82, label %86, label %83

83:                                               ; preds = %68
  %84 = icmp sle i32 %75, %77
  %85 = xor i1 %13, %84
  br label %88

86:                                               ; preds = %68
  %87 = icmp ule i16 %79, %81
  br label %88

88:                                               ; preds = %86, %83
  %89 = phi i1 [ %87, %86 ], [ %85, %83 ]
  %90 = xor i1 %70, %89
  br i1 %90, label %91, label %92

91:                                               ; preds = %88
  store i32 %77, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %75, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %81, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %79, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %92

92:                                               ; preds = %91, %88
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %93 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %94 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %95 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %96 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %97 = icmp eq i32 %93, %94
  br i1 %97, label %101, label %98

98:                                               ; preds = %92
  %99 = icmp sle i32 %93, %94
  %100 = xor i1 %13, %99
  br label %103

101:                                              ; preds = %92
  %102 = icmp ule i16 %95, %96
  br label %103

103:                                              ; preds = %101, %98
  %104 = phi i1 [ %102, %101 ], [ %100, %98 ]
  %105 = xor i1 %70, %104
  br i1 %105, label %106, label %107

106:                                              ; preds = %103
  store i32 %94, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %93, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %96, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %95, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %107

107:                                              ; preds = %106, %103
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %108 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %109 = extractelement <2 x i32> %108, i64 1
  %110 = extractelement <2 x i32> %108, i64 0
  %111 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %112 = icmp eq i32 %110, %109
  br i1 %112, label %116, label %113

113:                                              ; preds = %107
  %114 = icmp sle i32 %110, %109
  %115 = xor i1 %13, %114
  br label %120

116:                                              ; preds = %107
  %117 = extractelement <2 x i16> %111, i64 0
  %118 = extractelement <2 x i16> %111, i64 1
  %119 = icmp ule i16 %117, %118
  br label %120

120:                                              ; preds = %116, %113
  %121 = phi i1 [ %119, %116 ], [ %115, %113 ]
  %122 = xor i1 %70, %121
  br i1 %122, label %123, label %125

123:                                              ; preds = %120
  store i32 %109, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %110, ptr addrspace(3) %19, align 4, !tbaa !5
  %124 = shufflevector <2 x i16> %111, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %124, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %125

125:                                              ; preds = %123, %120
  %126 = and i32 %5, 8
  %127 = icmp eq i32 %126, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %128 = and i32 %5, 7
  %129 = sub nsw i32 %14, %128
  %130 = add nsw i32 %129, 8
  %131 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %129
  %132 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %133 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %130
  %134 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %135 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %129
  %136 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %137 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %130
  %138 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %139 = icmp eq i32 %132, %134
  br i1 %139, label %143, label %140

140:                                              ; preds = %125
  %141 = icmp sle i32 %132, %134
  %142 = xor i1 %13, %141
  br label %145

143:                                              ; preds = %125
  %144 = icmp ule i16 %136, %138
  br label %145

145:                                              ; preds = %143, %140
  %146 = phi i1 [ %144, %143 ], [ %142, %140 ]
  %147 = xor i1 %127, %146
  br i1 %147, label %148, label %149

148:                                              ; preds = %145
  store i32 %134, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %132, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %138, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %136, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %149

149:                                              ; preds = %148, %145
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %150 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %151 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %152 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %153 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %154 = icmp eq i32 %150, %151
  br i1 %154, label %158, label %155

155:                                              ; preds = %149
  %156 = icmp sle i32 %150, %151
  %157 = xor i1 %13, %156
  br label %160

158:                                              ; preds = %149
  %159 = icmp ule i16 %152, %153
  br label %160

160:                                              ; preds = %158, %155
  %161 = phi i1 [ %159, %158 ], [ %157, %155 ]
  %162 = xor i1 %127, %161
  br i1 %162, label %163, label %164

163:                                              ; preds = %160
  store i32 %151, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %150, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %153, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %152, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %164

164:                                              ; preds = %163, %160
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %165 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %166 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %167 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %168 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %169 = icmp eq i32 %165, %166
  br i1 %169, label %173, label %170

170:                                              ; preds = %164
  %171 = icmp sle i32 %165, %166
  %172 = xor i1 %13, %171
  br label %175

173:                                              ; preds = %164
  %174 = icmp ule i16 %167, %168
  br label %175

175:                                              ; preds = %173, %170
  %176 = phi i1 [ %174, %173 ], [ %172, %170 ]
  %177 = xor i1 %127, %176
  br i1 %177, label %178, label %179

178:                                              ; preds = %175
  store i32 %166, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %165, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %168, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %167, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %179

179:                                              ; preds = %178, %175
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %180 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %181 = extractelement <2 x i32> %180, i64 1
  %182 = extractelement <2 x i32> %180, i64 0
  %183 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %184 = icmp eq i32 %182, %181
  br i1 %184, label %188, label %185

185:                                              ; preds = %179
  %186 = icmp sle i32 %182, %181
  %187 = xor i1 %13, %186
  br label %192

188:                                              ; preds = %179
  %189 = extractelement <2 x i16> %183, i64 0
  %190 = extractelement <2 x i16> %183, i64 1
  %191 = icmp ule i16 %189, %190
  br label %192

192:                                              ; preds = %188, %185
  %193 = phi i1 [ %191, %188 ], [ %187, %185 ]
  %194 = xor i1 %127, %193
  br i1 %194, label %195, label %197

195:                                              ; preds = %192
  store i32 %181, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %182, ptr addrspace(3) %19, align 4, !tbaa !5
  %196 = shufflevector <2 x i16> %183, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %196, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %197

197:                                              ; preds = %195, %192
  %198 = and i32 %5, 16
  %199 = icmp eq i32 %198, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %200 = and i32 %5, 15
  %201 = sub nsw i32 %14, %200
  %202 = add nsw i32 %201, 16
  %203 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %201
  %204 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %205 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %202
  %206 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %207 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %201
  %208 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %209 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %202
  %210 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %211 = icmp eq i32 %204, %206
  br i1 %211, label %215, label %212

212:                                              ; preds = %197
  %213 = icmp sle i32 %204, %206
  %214 = xor i1 %13, %213
  br label %217

215:                                              ; preds = %197
  %216 = icmp ule i16 %208, %210
  br label %217

217:                                              ; preds = %215, %212
  %218 = phi i1 [ %216, %215 ], [ %214, %212 ]
  %219 = xor i1 %199, %218
  br i1 %219, label %220, label %221

220:                                              ; preds = %217
  store i32 %206, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %204, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %210, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %208, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %221

221:                                              ; preds = %220, %217
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %222 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %223 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %224 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %225 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %226 = icmp eq i32 %222, %223
  br i1 %226, label %230, label %227

227:                                              ; preds = %221
  %228 = icmp sle i32 %222, %223
  %229 = xor i1 %13, %228
  br label %232

230:                                              ; preds = %221
  %231 = icmp ule i16 %224, %225
  br label %232

232:                                              ; preds = %230, %227
  %233 = phi i1 [ %231, %230 ], [ %229, %227 ]
  %234 = xor i1 %199, %233
  br i1 %234, label %235, label %236

235:                                              ; preds = %232
  store i32 %223, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %222, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %225, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %224, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %236

236:                                              ; preds = %235, %232
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %237 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %238 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %239 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %240 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %241 = icmp eq i32 %237, %238
  br i1 %241, label %245, label %242

242:                                              ; preds = %236
  %243 = icmp sle i32 %237, %238
  %244 = xor i1 %13, %243
  br label %247

245:                                              ; preds = %236
  %246 = icmp ule i16 %239, %240
  br label %247

247:                                              ; preds = %245, %242
  %248 = phi i1 [ %246, %245 ], [ %244, %242 ]
  %249 = xor i1 %199, %248
  br i1 %249, label %250, label %251

250:                                              ; preds = %247
  store i32 %238, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %237, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %240, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %239, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %251

251:                                              ; preds = %250, %247
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %252 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %253 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %254 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %255 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %256 = icmp eq i32 %252, %253
  br i1 %256, label %260, label %257

257:                                              ; preds = %251
  %258 = icmp sle i32 %252, %253
  %259 = xor i1 %13, %258
  br label %262

260:                                              ; preds = %251
  %261 = icmp ule i16 %254, %255
  br label %262

262:                                              ; preds = %260, %257
  %263 = phi i1 [ %261, %260 ], [ %259, %257 ]
  %264 = xor i1 %199, %263
  br i1 %264, label %265, label %266

265:                                              ; preds = %262
  store i32 %253, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %252, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %255, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %254, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %266

266:                                              ; preds = %265, %262
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %267 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %268 = extractelement <2 x i32> %267, i64 1
  %269 = extractelement <2 x i32> %267, i64 0
  %270 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %271 = icmp eq i32 %269, %268
  br i1 %271, label %275, label %272

272:                                              ; preds = %266
  %273 = icmp sle i32 %269, %268
  %274 = xor i1 %13, %273
  br label %279

275:                                              ; preds = %266
  %276 = extractelement <2 x i16> %270, i64 0
  %277 = extractelement <2 x i16> %270, i64 1
  %278 = icmp ule i16 %276, %277
  br label %279

279:                                              ; preds = %275, %272
  %280 = phi i1 [ %278, %275 ], [ %274, %272 ]
  %281 = xor i1 %199, %280
  br i1 %281, label %282, label %284

282:                                              ; preds = %279
  store i32 %268, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %269, ptr addrspace(3) %19, align 4, !tbaa !5
  %283 = shufflevector <2 x i16> %270, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %283, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %284

284:                                              ; preds = %282, %279
  %285 = and i32 %5, 32
  %286 = icmp eq i32 %285, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %287 = and i32 %5, 31
  %288 = sub nsw i32 %14, %287
  %289 = add nsw i32 %288, 32
  %290 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %288
  %291 = load i32, ptr addrspace(3) %290, align 4, !tbaa !5
  %292 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %289
  %293 = load i32, ptr addrspace(3) %292, align 4, !tbaa !5
  %294 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %288
  %295 = load i16, ptr addrspace(3) %294, align 2, !tbaa !14
  %296 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %289
  %297 = load i16, ptr addrspace(3) %296, align 2, !tbaa !14
  %298 = icmp eq i32 %291, %293
  br i1 %298, label %302, label %299

299:                                              ; preds = %284
  %300 = icmp sle i32 %291, %293
  %301 = xor i1 %13, %300
  br label %304

302:                                              ; preds = %284
  %303 = icmp ule i16 %295, %297
  br label %304

304:                                              ; preds = %302, %299
  %305 = phi i1 [ %303, %302 ], [ %301, %299 ]
  %306 = xor i1 %286, %305
  br i1 %306, label %307, label %308

307:                                              ; preds = %304
  store i32 %293, ptr addrspace(3) %290, align 4, !tbaa !5
  store i32 %291, ptr addrspace(3) %292, align 4, !tbaa !5
  store i16 %297, ptr addrspace(3) %294, align 2, !tbaa !14
  store i16 %295, ptr addrspace(3) %296, align 2, !tbaa !14
  br label %308

308:                                              ; preds = %307, %304
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %309 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %310 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %311 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %312 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %313 = icmp eq i32 %309, %310
  br i1 %313, label %317, label %314

314:                                              ; preds = %308
  %315 = icmp sle i32 %309, %310
  %316 = xor i1 %13, %315
  br label %319

317:                                              ; preds = %308
  %318 = icmp ule i16 %311, %312
  br label %319

319:                                              ; preds = %317, %314
  %320 = phi i1 [ %318, %317 ], [ %316, %314 ]
  %321 = xor i1 %286, %320
  br i1 %321, label %322, label %323

322:                                              ; preds = %319
  store i32 %310, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %309, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %312, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %311, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %323

323:                                              ; preds = %322, %319
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %324 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %325 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %326 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %327 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %328 = icmp eq i32 %324, %325
  br i1 %328, label %332, label %329

329:                                              ; preds = %323
  %330 = icmp sle i32 %324, %325
  %331 = xor i1 %13, %330
  br label %334

332:                                              ; preds = %323
  %333 = icmp ule i16 %326, %327
  br label %334

334:                                              ; preds = %332, %329
  %335 = phi i1 [ %333, %332 ], [ %331, %329 ]
  %336 = xor i1 %286, %335
  br i1 %336, label %337, label %338

337:                                              ; preds = %334
  store i32 %325, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %324, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %327, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %326, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %338

338:                                              ; preds = %337, %334
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %339 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %340 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %341 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %342 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %343 = icmp eq i32 %339, %340
  br i1 %343, label %347, label %344

344:                                              ; preds = %338
  %345 = icmp sle i32 %339, %340
  %346 = xor i1 %13, %345
  br label %349

347:                                              ; preds = %338
  %348 = icmp ule i16 %341, %342
  br label %349

349:                                              ; preds = %347, %344
  %350 = phi i1 [ %348, %347 ], [ %346, %344 ]
  %351 = xor i1 %286, %350
  br i1 %351, label %352, label %353

352:                                              ; preds = %349
  store i32 %340, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %339, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %342, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %341, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %353

353:                                              ; preds = %352, %349
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %354 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %355 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %356 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %357 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %358 = icmp eq i32 %354, %355
  br i1 %358, label %362, label %359

359:                                              ; preds = %353
  %360 = icmp sle i32 %354, %355
  %361 = xor i1 %13, %360
  br label %364

362:                                              ; preds = %353
  %363 = icmp ule i16 %356, %357
  br label %364

364:                                              ; preds = %362, %359
  %365 = phi i1 [ %363, %362 ], [ %361, %359 ]
  %366 = xor i1 %286, %365
  br i1 %366, label %367, label %368

367:                                              ; preds = %364
  store i32 %355, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %354, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %357, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %356, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %368

368:                                              ; preds = %367, %364
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %369 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %370 = extractelement <2 x i32> %369, i64 1
  %371 = extractelement <2 x i32> %369, i64 0
  %372 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %373 = icmp eq i32 %371, %370
  br i1 %373, label %377, label %374

374:                                              ; preds = %368
  %375 = icmp sle i32 %371, %370
  %376 = xor i1 %13, %375
  br label %381

377:                                              ; preds = %368
  %378 = extractelement <2 x i16> %372, i64 0
  %379 = extractelement <2 x i16> %372, i64 1
  %380 = icmp ule i16 %378, %379
  br label %381

381:                                              ; preds = %377, %374
  %382 = phi i1 [ %380, %377 ], [ %376, %374 ]
  %383 = xor i1 %286, %382
  br i1 %383, label %384, label %386

384:                                              ; preds = %381
  store i32 %370, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %371, ptr addrspace(3) %19, align 4, !tbaa !5
  %385 = shufflevector <2 x i16> %372, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %385, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %386

386:                                              ; preds = %384, %381
  %387 = and i32 %5, 64
  %388 = icmp eq i32 %387, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %389 = and i32 %5, 63
  %390 = sub nsw i32 %14, %389
  %391 = add nsw i32 %390, 64
  %392 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %390
  %393 = load i32, ptr addrspace(3) %392, align 4, !tbaa !5
  %394 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %391
  %395 = load i32, ptr addrspace(3) %394, align 4, !tbaa !5
  %396 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %390
  %397 = load i16, ptr addrspace(3) %396, align 2, !tbaa !14
  %398 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %391
  %399 = load i16, ptr addrspace(3) %398, align 2, !tbaa !14
  %400 = icmp eq i32 %393, %395
  br i1 %400, label %404, label %401

401:                                              ; preds = %386
  %402 = icmp sle i32 %393, %395
  %403 = xor i1 %13, %402
  br label %406

404:                                              ; preds = %386
  %405 = icmp ule i16 %397, %399
  br label %406

406:                                              ; preds = %404, %401
  %407 = phi i1 [ %405, %404 ], [ %403, %401 ]
  %408 = xor i1 %388, %407
  br i1 %408, label %409, label %410

409:                                              ; preds = %406
  store i32 %395, ptr addrspace(3) %392, align 4, !tbaa !5
  store i32 %393, ptr addrspace(3) %394, align 4, !tbaa !5
  store i16 %399, ptr addrspace(3) %396, align 2, !tbaa !14
  store i16 %397, ptr addrspace(3) %398, align 2, !tbaa !14
  br label %410

410:                                              ; preds = %409, %406
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %411 = load i32, ptr addrspace(3) %290, align 4, !tbaa !5
  %412 = load i32, ptr addrspace(3) %292, align 4, !tbaa !5
  %413 = load i16, ptr addrspace(3) %294, align 2, !tbaa !14
  %414 = load i16, ptr addrspace(3) %296, align 2, !tbaa !14
  %415 = icmp eq i32 %411, %412
  br i1 %415, label %419, label %416

416:                                              ; preds = %410
  %417 = icmp sle i32 %411, %412
  %418 = xor i1 %13, %417
  br label %421

419:                                              ; preds = %410
  %420 = icmp ule i16 %413, %414
  br label %421

421:                                              ; preds = %419, %416
  %422 = phi i1 [ %420, %419 ], [ %418, %416 ]
  %423 = xor i1 %388, %422
  br i1 %423, label %424, label %425

424:                                              ; preds = %421
  store i32 %412, ptr addrspace(3) %290, align 4, !tbaa !5
  store i32 %411, ptr addrspace(3) %292, align 4, !tbaa !5
  store i16 %414, ptr addrspace(3) %294, align 2, !tbaa !14
  store i16 %413, ptr addrspace(3) %296, align 2, !tbaa !14
  br label %425

425:                                              ; preds = %424, %421
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %426 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %427 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %428 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %429 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %430 = icmp eq i32 %426, %427
  br i1 %430, label %434, label %431

431:                                              ; preds = %425
  %432 = icmp sle i32 %426, %427
  %433 = xor i1 %13, %432
  br label %436

434:                                              ; preds = %425
  %435 = icmp ule i16 %428, %429
  br label %436

436:                                              ; preds = %434, %431
  %437 = phi i1 [ %435, %434 ], [ %433, %431 ]
  %438 = xor i1 %388, %437
  br i1 %438, label %439, label %440

439:                                              ; preds = %436
  store i32 %427, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %426, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %429, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %428, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %440

440:                                              ; preds = %439, %436
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %441 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %442 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %443 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %444 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %445 = icmp eq i32 %441, %442
  br i1 %445, label %449, label %446

446:                                              ; preds = %440
  %447 = icmp sle i32 %441, %442
  %448 = xor i1 %13, %447
  br label %451

449:                                              ; preds = %440
  %450 = icmp ule i16 %443, %444
  br label %451

451:                                              ; preds = %449, %446
  %452 = phi i1 [ %450, %449 ], [ %448, %446 ]
  %453 = xor i1 %388, %452
  br i1 %453, label %454, label %455

454:                                              ; preds = %451
  store i32 %442, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %441, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %444, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %443, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %455

455:                                              ; preds = %454, %451
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %456 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %457 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %458 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %459 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %460 = icmp eq i32 %456, %457
  br i1 %460, label %464, label %461

461:                                              ; preds = %455
  %462 = icmp sle i32 %456, %457
  %463 = xor i1 %13, %462
  br label %466

464:                                              ; preds = %455
  %465 = icmp ule i16 %458, %459
  br label %466

466:                                              ; preds = %464, %461
  %467 = phi i1 [ %465, %464 ], [ %463, %461 ]
  %468 = xor i1 %388, %467
  br i1 %468, label %469, label %470

469:                                              ; preds = %466
  store i32 %457, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %456, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %459, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %458, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %470

470:                                              ; preds = %469, %466
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %471 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %472 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %473 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %474 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %475 = icmp eq i32 %471, %472
  br i1 %475, label %479, label %476

476:                                              ; preds = %470
  %477 = icmp sle i32 %471, %472
  %478 = xor i1 %13, %477
  br label %481

479:                                              ; preds = %470
  %480 = icmp ule i16 %473, %474
  br label %481

481:                                              ; preds = %479, %476
  %482 = phi i1 [ %480, %479 ], [ %478, %476 ]
  %483 = xor i1 %388, %482
  br i1 %483, label %484, label %485

484:                                              ; preds = %481
  store i32 %472, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %471, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %474, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %473, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %485

485:                                              ; preds = %484, %481
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %486 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %487 = extractelement <2 x i32> %486, i64 1
  %488 = extractelement <2 x i32> %486, i64 0
  %489 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %490 = icmp eq i32 %488, %487
  br i1 %490, label %494, label %491

491:                                              ; preds = %485
  %492 = icmp sle i32 %488, %487
  %493 = xor i1 %13, %492
  br label %498

494:                                              ; preds = %485
  %495 = extractelement <2 x i16> %489, i64 0
  %496 = extractelement <2 x i16> %489, i64 1
  %497 = icmp ule i16 %495, %496
  br label %498

498:                                              ; preds = %494, %491
  %499 = phi i1 [ %497, %494 ], [ %493, %491 ]
  %500 = xor i1 %388, %499
  br i1 %500, label %501, label %503

501:                                              ; preds = %498
  store i32 %487, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %488, ptr addrspace(3) %19, align 4, !tbaa !5
  %502 = shufflevector <2 x i16> %489, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %502, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %503

503:                                              ; preds = %501, %498
  %504 = and i32 %5, 128
  %505 = icmp eq i32 %504, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %506 = and i32 %5, 127
  %507 = sub nsw i32 %14, %506
  %508 = add nsw i32 %507, 128
  %509 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %507
  %510 = load i32, ptr addrspace(3) %509, align 4, !tbaa !5
  %511 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %508
  %512 = load i32, ptr addrspace(3) %511, align 4, !tbaa !5
  %513 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %507
  %514 = load i16, ptr addrspace(3) %513, align 2, !tbaa !14
  %515 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %508
  %516 = load i16, ptr addrspace(3) %515, align 2, !tbaa !14
  %517 = icmp eq i32 %510, %512
  br i1 %517, label %521, label %518

518:                                              ; preds = %503
  %519 = icmp sle i32 %510, %512
  %520 = xor i1 %13, %519
  br label %523

521:                                              ; preds = %503
  %522 = icmp ule i16 %514, %516
  br label %523

523:                                              ; preds = %521, %518
  %524 = phi i1 [ %522, %521 ], [ %520, %518 ]
  %525 = xor i1 %505, %524
  br i1 %525, label %526, label %527

526:                                              ; preds = %523
  store i32 %512, ptr addrspace(3) %509, align 4, !tbaa !5
  store i32 %510, ptr addrspace(3) %511, align 4, !tbaa !5
  store i16 %516, ptr addrspace(3) %513, align 2, !tbaa !14
  store i16 %514, ptr addrspace(3) %515, align 2, !tbaa !14
  br label %527

527:                                              ; preds = %526, %523
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %528 = load i32, ptr addrspace(3) %392, align 4, !tbaa !5
  %529 = load i32, ptr addrspace(3) %394, align 4, !tbaa !5
  %530 = load i16, ptr addrspace(3) %396, align 2, !tbaa !14
  %531 = load i16, ptr addrspace(3) %398, align 2, !tbaa !14
  %532 = icmp eq i32 %528, %529
  br i1 %532, label %536, label %533

533:                                              ; preds = %527
  %534 = icmp sle i32 %528, %529
  %535 = xor i1 %13, %534
  br label %538

536:                                              ; preds = %527
  %537 = icmp ule i16 %530, %531
  br label %538

538:                                              ; preds = %536, %533
  %539 = phi i1 [ %537, %536 ], [ %535, %533 ]
  %540 = xor i1 %505, %539
  br i1 %540, label %541, label %542

541:                                              ; preds = %538
  store i32 %529, ptr addrspace(3) %392, align 4, !tbaa !5
  store i32 %528, ptr addrspace(3) %394, align 4, !tbaa !5
  store i16 %531, ptr addrspace(3) %396, align 2, !tbaa !14
  store i16 %530, ptr addrspace(3) %398, align 2, !tbaa !14
  br label %542

542:                                              ; preds = %541, %538
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %543 = load i32, ptr addrspace(3) %290, align 4, !tbaa !5
  %544 = load i32, ptr addrspace(3) %292, align 4, !tbaa !5
  %545 = load i16, ptr addrspace(3) %294, align 2, !tbaa !14
  %546 = load i16, ptr addrspace(3) %296, align 2, !tbaa !14
  %547 = icmp eq i32 %543, %544
  br i1 %547, label %551, label %548

548:                                              ; preds = %542
  %549 = icmp sle i32 %543, %544
  %550 = xor i1 %13, %549
  br label %553

551:                                              ; preds = %542
  %552 = icmp ule i16 %545, %546
  br label %553

553:                                              ; preds = %551, %548
  %554 = phi i1 [ %552, %551 ], [ %550, %548 ]
  %555 = xor i1 %505, %554
  br i1 %555, label %556, label %557

556:                                              ; preds = %553
  store i32 %544, ptr addrspace(3) %290, align 4, !tbaa !5
  store i32 %543, ptr addrspace(3) %292, align 4, !tbaa !5
  store i16 %546, ptr addrspace(3) %294, align 2, !tbaa !14
  store i16 %545, ptr addrspace(3) %296, align 2, !tbaa !14
  br label %557

557:                                              ; preds = %556, %553
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %558 = load i32, ptr addrspace(3) %203, align 4, !tbaa !5
  %559 = load i32, ptr addrspace(3) %205, align 4, !tbaa !5
  %560 = load i16, ptr addrspace(3) %207, align 2, !tbaa !14
  %561 = load i16, ptr addrspace(3) %209, align 2, !tbaa !14
  %562 = icmp eq i32 %558, %559
  br i1 %562, label %566, label %563

563:                                              ; preds = %557
  %564 = icmp sle i32 %558, %559
  %565 = xor i1 %13, %564
  br label %568

566:                                              ; preds = %557
  %567 = icmp ule i16 %560, %561
  br label %568

568:                                              ; preds = %566, %563
  %569 = phi i1 [ %567, %566 ], [ %565, %563 ]
  %570 = xor i1 %505, %569
  br i1 %570, label %571, label %572

571:                                              ; preds = %568
  store i32 %559, ptr addrspace(3) %203, align 4, !tbaa !5
  store i32 %558, ptr addrspace(3) %205, align 4, !tbaa !5
  store i16 %561, ptr addrspace(3) %207, align 2, !tbaa !14
  store i16 %560, ptr addrspace(3) %209, align 2, !tbaa !14
  br label %572

572:                                              ; preds = %571, %568
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %573 = load i32, ptr addrspace(3) %131, align 4, !tbaa !5
  %574 = load i32, ptr addrspace(3) %133, align 4, !tbaa !5
  %575 = load i16, ptr addrspace(3) %135, align 2, !tbaa !14
  %576 = load i16, ptr addrspace(3) %137, align 2, !tbaa !14
  %577 = icmp eq i32 %573, %574
  br i1 %577, label %581, label %578

578:                                              ; preds = %572
  %579 = icmp sle i32 %573, %574
  %580 = xor i1 %13, %579
  br label %583

581:                                              ; preds = %572
  %582 = icmp ule i16 %575, %576
  br label %583

583:                                              ; preds = %581, %578
  %584 = phi i1 [ %582, %581 ], [ %580, %578 ]
  %585 = xor i1 %505, %584
  br i1 %585, label %586, label %587

586:                                              ; preds = %583
  store i32 %574, ptr addrspace(3) %131, align 4, !tbaa !5
  store i32 %573, ptr addrspace(3) %133, align 4, !tbaa !5
  store i16 %576, ptr addrspace(3) %135, align 2, !tbaa !14
  store i16 %575, ptr addrspace(3) %137, align 2, !tbaa !14
  br label %587

587:                                              ; preds = %586, %583
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %588 = load i32, ptr addrspace(3) %74, align 4, !tbaa !5
  %589 = load i32, ptr addrspace(3) %76, align 4, !tbaa !5
  %590 = load i16, ptr addrspace(3) %78, align 2, !tbaa !14
  %591 = load i16, ptr addrspace(3) %80, align 2, !tbaa !14
  %592 = icmp eq i32 %588, %589
  br i1 %592, label %596, label %593

593:                                              ; preds = %587
  %594 = icmp sle i32 %588, %589
  %595 = xor i1 %13, %594
  br label %598

596:                                              ; preds = %587
  %597 = icmp ule i16 %590, %591
  br label %598

598:                                              ; preds = %596, %593
  %599 = phi i1 [ %597, %596 ], [ %595, %593 ]
  %600 = xor i1 %505, %599
  br i1 %600, label %601, label %602

601:                                              ; preds = %598
  store i32 %589, ptr addrspace(3) %74, align 4, !tbaa !5
  store i32 %588, ptr addrspace(3) %76, align 4, !tbaa !5
  store i16 %591, ptr addrspace(3) %78, align 2, !tbaa !14
  store i16 %590, ptr addrspace(3) %80, align 2, !tbaa !14
  br label %602

602:                                              ; preds = %601, %598
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %603 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %604 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %605 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %606 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %607 = icmp eq i32 %603, %604
  br i1 %607, label %611, label %608

608:                                              ; preds = %602
  %609 = icmp sle i32 %603, %604
  %610 = xor i1 %13, %609
  br label %613

611:                                              ; preds = %602
  %612 = icmp ule i16 %605, %606
  br label %613

613:                                              ; preds = %611, %608
  %614 = phi i1 [ %612, %611 ], [ %610, %608 ]
  %615 = xor i1 %505, %614
  br i1 %615, label %616, label %617

616:                                              ; preds = %613
  store i32 %604, ptr addrspace(3) %654, align 4, !tbaa !5
  store i32 %603, ptr addrspace(3) %656, align 4, !tbaa !5
  store i16 %606, ptr addrspace(3) %658, align 2, !tbaa !14
  store i16 %605, ptr addrspace(3) %660, align 2, !tbaa !14
  br label %617

617:                                              ; preds = %616, %613
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %618 = load <2 x i32>, ptr addrspace(3) %17, align 4, !tbaa !5
  %619 = extractelement <2 x i32> %618, i64 1
  %620 = extractelement <2 x i32> %618, i64 0
  %621 = load <2 x i16>, ptr addrspace(3) %23, align 2, !tbaa !14
  %622 = icmp eq i32 %620, %619
  br i1 %622, label %626, label %623

623:                                              ; preds = %617
  %624 = icmp sle i32 %620, %619
  %625 = xor i1 %13, %624
  br label %630

626:                                              ; preds = %617
  %627 = extractelement <2 x i16> %621, i64 0
  %628 = extractelement <2 x i16> %621, i64 1
  %629 = icmp ule i16 %627, %628
  br label %630

630:                                              ; preds = %626, %623
  %631 = phi i1 [ %629, %626 ], [ %625, %623 ]
  %632 = xor i1 %505, %631
  br i1 %632, label %633, label %635

633:                                              ; preds = %630
  store i32 %619, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %620, ptr addrspace(3) %19, align 4, !tbaa !5
  %634 = shufflevector <2 x i16> %621, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %634, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %635

635:                                              ; preds = %633, %630
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %8, label %663, label %667

636:                                              ; preds = %12
  %637 = extractelement <2 x i16> %24, i64 0
  %638 = extractelement <2 x i16> %24, i64 1
  %639 = icmp ule i16 %637, %638
  br label %643

640:                                              ; preds = %12
  %641 = icmp sle i32 %22, %21
  %642 = xor i1 %13, %641
  br label %643

643:                                              ; preds = %640, %636
  %644 = phi i1 [ %639, %636 ], [ %642, %640 ]
  %645 = xor i1 %16, %644
  br i1 %645, label %646, label %648

646:                                              ; preds = %643
  store i32 %21, ptr addrspace(3) %17, align 4, !tbaa !5
  store i32 %22, ptr addrspace(3) %19, align 4, !tbaa !5
  %647 = shufflevector <2 x i16> %24, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i16> %647, ptr addrspace(3) %23, align 2, !tbaa !14
  br label %648

648:                                              ; preds = %646, %643
  %649 = and i32 %5, 2
  %650 = icmp eq i32 %649, 0
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %651 = and i32 %5, 1
  %652 = sub nsw i32 %14, %651
  %653 = add nsw i32 %652, 2
  %654 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %652
  %655 = load i32, ptr addrspace(3) %654, align 4, !tbaa !5
  %656 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %653
  %657 = load i32, ptr addrspace(3) %656, align 4, !tbaa !5
  %658 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %652
  %659 = load i16, ptr addrspace(3) %658, align 2, !tbaa !14
  %660 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %653
  %661 = load i16, ptr addrspace(3) %660, align 2, !tbaa !14
  %662 = icmp eq i32 %655, %657
  br i1 %662, label %44, label %41

663:                                              ; preds = %635, %668
  %664 = phi i32 [ %676, %668 ], [ %5, %635 ]
  %665 = or disjoint i32 %664, %7
  %666 = icmp ult i32 %665, %2
  br i1 %666, label %668, label %667

667:                                              ; preds = %663, %668, %635
  ret void

668:                                              ; preds = %663
  %669 = getelementptr inbounds nuw i32, ptr addrspace(3) @bitonic_sort.key, i32 %664
  %670 = load i32, ptr addrspace(3) %669, align 4, !tbaa !5
  %671 = zext i32 %665 to i64
  %672 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %671
  store i32 %670, ptr addrspace(1) %672, align 4, !tbaa !5
  %673 = getelementptr inbounds nuw i16, ptr addrspace(3) @bitonic_sort.from, i32 %664
  %674 = load i16, ptr addrspace(3) %673, align 2, !tbaa !14
  %675 = getelementptr inbounds nuw i16, ptr addrspace(1) %1, i64 %671
  store i16 %674, ptr addrspace(1) %675, align 2, !tbaa !14
  %676 = add nuw nsw i32 %664, 128
  %677 = icmp samesign ult i32 %664, 128
  br i1 %677, label %663, label %667
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="128,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="128,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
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
!9 = !{i32 1, i32 1, i32 0, i32 0}
!10 = !{!"none", !"none", !"none", !"none"}
!11 = !{!"int*", !"ushort*", !"uint", !"int"}
!12 = !{!"", !"", !"", !""}
!13 = !{i32 128, i32 1, i32 1}
!14 = !{!15, !15, i64 0}
!15 = !{!"short", !7, i64 0}
!16 = !{}
