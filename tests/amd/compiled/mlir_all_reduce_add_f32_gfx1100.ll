; --target gfx1100 --block 128 --arg in:f32[128] --arg out:f32[128] --expect out=sum(in)
@__wg_kernel_0 = internal addrspace(3) global [32 x float] undef
define amdgpu_kernel void @kernel(ptr addrspace(1) %0, ptr addrspace(1) %1) #0 !reqd_work_group_size !1 {
  %3 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } poison, ptr addrspace(1) %1, 0
  %4 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %3, ptr addrspace(1) %1, 1
  %5 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %4, i64 0, 2
  %6 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %5, i64 128, 3, 0
  %7 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %6, i64 1, 4, 0
  %8 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } poison, ptr addrspace(1) %0, 0
  %9 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %8, ptr addrspace(1) %0, 1
  %10 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %9, i64 0, 2
  %11 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %10, i64 128, 3, 0
  %12 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %11, i64 1, 4, 0
  %13 = call range(i32 0, 128) i32 @llvm.amdgcn.workitem.id.x()
  %14 = sext i32 %13 to i64
  %15 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %12, 1
  %16 = getelementptr inbounds nuw float, ptr addrspace(1) %15, i64 %14
  %17 = load float, ptr addrspace(1) %16, align 4
  %18 = call range(i64 1, 129) i64 @__ockl_get_local_size(i32 0)
  %19 = trunc i64 %18 to i32
  %20 = call range(i64 1, 2) i64 @__ockl_get_local_size(i32 1)
  %21 = trunc i64 %20 to i32
  %22 = call range(i64 1, 2) i64 @__ockl_get_local_size(i32 2)
  %23 = trunc i64 %22 to i32
  %24 = call range(i32 0, 128) i32 @llvm.amdgcn.workitem.id.x()
  %25 = sext i32 %24 to i64
  %26 = trunc i64 %25 to i32
  %27 = call range(i32 0, 1) i32 @llvm.amdgcn.workitem.id.y()
  %28 = sext i32 %27 to i64
  %29 = trunc i64 %28 to i32
  %30 = call range(i32 0, 1) i32 @llvm.amdgcn.workitem.id.z()
  %31 = sext i32 %30 to i64
  %32 = trunc i64 %31 to i32
  %33 = mul i32 %32, %21
  %34 = add i32 %33, %29
  %35 = mul i32 %34, %19
  %36 = mul i32 %19, %21
  %37 = add i32 %35, %26
  %38 = mul i32 %36, %23
  %39 = and i32 %37, 31
  %40 = icmp eq i32 %39, 0
  %41 = sub i32 %37, %39
  %42 = sub i32 %38, %41
  %43 = icmp slt i32 %42, 32
  br i1 %43, label %44, label %130
44:
  %45 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %46 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %45)
  %47 = sub i32 0, %42
  %48 = add i32 %46, %42
  %49 = and i32 %48, %47
  %50 = xor i32 %46, 1
  %51 = icmp slt i32 %50, %49
  %52 = select i1 %51, i32 %50, i32 %46
  %53 = shl i32 %52, 2
  %54 = bitcast float %17 to i32
  %55 = call i32 @llvm.amdgcn.ds.bpermute(i32 %53, i32 %54)
  %56 = bitcast i32 %55 to float
  br i1 %51, label %57, label %59
57:
  %58 = fadd float %17, %56
  br label %60
59:
  br label %60
60:
  %61 = phi float [ %17, %59 ], [ %58, %57 ]
  %62 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %63 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %62)
  %64 = sub i32 0, %42
  %65 = add i32 %63, %42
  %66 = and i32 %65, %64
  %67 = xor i32 %63, 2
  %68 = icmp slt i32 %67, %66
  %69 = select i1 %68, i32 %67, i32 %63
  %70 = shl i32 %69, 2
  %71 = bitcast float %61 to i32
  %72 = call i32 @llvm.amdgcn.ds.bpermute(i32 %70, i32 %71)
  %73 = bitcast i32 %72 to float
  br i1 %68, label %74, label %76
74:
  %75 = fadd float %61, %73
  br label %77
76:
  br label %77
77:
  %78 = phi float [ %61, %76 ], [ %75, %74 ]
  %79 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %80 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %79)
  %81 = sub i32 0, %42
  %82 = add i32 %80, %42
  %83 = and i32 %82, %81
  %84 = xor i32 %80, 4
  %85 = icmp slt i32 %84, %83
  %86 = select i1 %85, i32 %84, i32 %80
  %87 = shl i32 %86, 2
  %88 = bitcast float %78 to i32
  %89 = call i32 @llvm.amdgcn.ds.bpermute(i32 %87, i32 %88)
  %90 = bitcast i32 %89 to float
  br i1 %85, label %91, label %93
91:
  %92 = fadd float %78, %90
  br label %94
93:
  br label %94
94:
  %95 = phi float [ %78, %93 ], [ %92, %91 ]
  %96 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %97 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %96)
  %98 = sub i32 0, %42
  %99 = add i32 %97, %42
  %100 = and i32 %99, %98
  %101 = xor i32 %97, 8
  %102 = icmp slt i32 %101, %100
  %103 = select i1 %102, i32 %101, i32 %97
  %104 = shl i32 %103, 2
  %105 = bitcast float %95 to i32
  %106 = call i32 @llvm.amdgcn.ds.bpermute(i32 %104, i32 %105)
  %107 = bitcast i32 %106 to float
  br i1 %102, label %108, label %110
108:
  %109 = fadd float %95, %107
  br label %111
110:
  br label %111
111:
  %112 = phi float [ %95, %110 ], [ %109, %108 ]
  %113 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %114 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %113)
  %115 = sub i32 0, %42
  %116 = add i32 %114, %42
  %117 = and i32 %116, %115
  %118 = xor i32 %114, 16
  %119 = icmp slt i32 %118, %117
  %120 = select i1 %119, i32 %118, i32 %114
  %121 = shl i32 %120, 2
  %122 = bitcast float %112 to i32
  %123 = call i32 @llvm.amdgcn.ds.bpermute(i32 %121, i32 %122)
  %124 = bitcast i32 %123 to float
  br i1 %119, label %125, label %127
125:
  %126 = fadd float %112, %124
  br label %128
127:
  br label %128
128:
  %129 = phi float [ %112, %127 ], [ %126, %125 ]
  br label %191
130:
  %131 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %132 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %131)
  %133 = add i32 %132, 32
  %134 = and i32 %133, -32
  %135 = xor i32 %132, 1
  %136 = icmp slt i32 %135, %134
  %137 = select i1 %136, i32 %135, i32 %132
  %138 = shl i32 %137, 2
  %139 = bitcast float %17 to i32
  %140 = call i32 @llvm.amdgcn.ds.bpermute(i32 %138, i32 %139)
  %141 = bitcast i32 %140 to float
  %142 = fadd float %17, %141
  %143 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %144 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %143)
  %145 = add i32 %144, 32
  %146 = and i32 %145, -32
  %147 = xor i32 %144, 2
  %148 = icmp slt i32 %147, %146
  %149 = select i1 %148, i32 %147, i32 %144
  %150 = shl i32 %149, 2
  %151 = bitcast float %142 to i32
  %152 = call i32 @llvm.amdgcn.ds.bpermute(i32 %150, i32 %151)
  %153 = bitcast i32 %152 to float
  %154 = fadd float %142, %153
  %155 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %156 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %155)
  %157 = add i32 %156, 32
  %158 = and i32 %157, -32
  %159 = xor i32 %156, 4
  %160 = icmp slt i32 %159, %158
  %161 = select i1 %160, i32 %159, i32 %156
  %162 = shl i32 %161, 2
  %163 = bitcast float %154 to i32
  %164 = call i32 @llvm.amdgcn.ds.bpermute(i32 %162, i32 %163)
  %165 = bitcast i32 %164 to float
  %166 = fadd float %154, %165
  %167 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %168 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %167)
  %169 = add i32 %168, 32
  %170 = and i32 %169, -32
  %171 = xor i32 %168, 8
  %172 = icmp slt i32 %171, %170
  %173 = select i1 %172, i32 %171, i32 %168
  %174 = shl i32 %173, 2
  %175 = bitcast float %166 to i32
  %176 = call i32 @llvm.amdgcn.ds.bpermute(i32 %174, i32 %175)
  %177 = bitcast i32 %176 to float
  %178 = fadd float %166, %177
  %179 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %180 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %179)
  %181 = add i32 %180, 32
  %182 = and i32 %181, -32
  %183 = xor i32 %180, 16
  %184 = icmp slt i32 %183, %182
  %185 = select i1 %184, i32 %183, i32 %180
  %186 = shl i32 %185, 2
  %187 = bitcast float %178 to i32
  %188 = call i32 @llvm.amdgcn.ds.bpermute(i32 %186, i32 %187)
  %189 = bitcast i32 %188 to float
  %190 = fadd float %178, %189
  br label %191
191:
  %192 = phi float [ %190, %130 ], [ %129, %128 ]
  br i1 %40, label %193, label %197
193:
  %194 = sdiv i32 %37, 32
  %195 = sext i32 %194 to i64
  %196 = getelementptr inbounds nuw float, ptr addrspace(3) @__wg_kernel_0, i64 %195
  store float %192, ptr addrspace(3) %196, align 4
  br label %198
197:
  br label %198
198:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %199 = add i32 %38, 31
  %200 = sdiv i32 %199, 32
  %201 = icmp slt i32 %37, %200
  br i1 %201, label %202, label %356
202:
  %203 = sext i32 %37 to i64
  %204 = getelementptr inbounds nuw float, ptr addrspace(3) @__wg_kernel_0, i64 %203
  %205 = load float, ptr addrspace(3) %204, align 4
  %206 = icmp slt i32 %200, 32
  br i1 %206, label %207, label %293
207:
  %208 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %209 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %208)
  %210 = sub i32 0, %200
  %211 = add i32 %209, %200
  %212 = and i32 %211, %210
  %213 = xor i32 %209, 1
  %214 = icmp slt i32 %213, %212
  %215 = select i1 %214, i32 %213, i32 %209
  %216 = shl i32 %215, 2
  %217 = bitcast float %205 to i32
  %218 = call i32 @llvm.amdgcn.ds.bpermute(i32 %216, i32 %217)
  %219 = bitcast i32 %218 to float
  br i1 %214, label %220, label %222
220:
  %221 = fadd float %205, %219
  br label %223
222:
  br label %223
223:
  %224 = phi float [ %205, %222 ], [ %221, %220 ]
  %225 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %226 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %225)
  %227 = sub i32 0, %200
  %228 = add i32 %226, %200
  %229 = and i32 %228, %227
  %230 = xor i32 %226, 2
  %231 = icmp slt i32 %230, %229
  %232 = select i1 %231, i32 %230, i32 %226
  %233 = shl i32 %232, 2
  %234 = bitcast float %224 to i32
  %235 = call i32 @llvm.amdgcn.ds.bpermute(i32 %233, i32 %234)
  %236 = bitcast i32 %235 to float
  br i1 %231, label %237, label %239
237:
  %238 = fadd float %224, %236
  br label %240
239:
  br label %240
240:
  %241 = phi float [ %224, %239 ], [ %238, %237 ]
  %242 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %243 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %242)
  %244 = sub i32 0, %200
  %245 = add i32 %243, %200
  %246 = and i32 %245, %244
  %247 = xor i32 %243, 4
  %248 = icmp slt i32 %247, %246
  %249 = select i1 %248, i32 %247, i32 %243
  %250 = shl i32 %249, 2
  %251 = bitcast float %241 to i32
  %252 = call i32 @llvm.amdgcn.ds.bpermute(i32 %250, i32 %251)
  %253 = bitcast i32 %252 to float
  br i1 %248, label %254, label %256
254:
  %255 = fadd float %241, %253
  br label %257
256:
  br label %257
257:
  %258 = phi float [ %241, %256 ], [ %255, %254 ]
  %259 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %260 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %259)
  %261 = sub i32 0, %200
  %262 = add i32 %260, %200
  %263 = and i32 %262, %261
  %264 = xor i32 %260, 8
  %265 = icmp slt i32 %264, %263
  %266 = select i1 %265, i32 %264, i32 %260
  %267 = shl i32 %266, 2
  %268 = bitcast float %258 to i32
  %269 = call i32 @llvm.amdgcn.ds.bpermute(i32 %267, i32 %268)
  %270 = bitcast i32 %269 to float
  br i1 %265, label %271, label %273
271:
  %272 = fadd float %258, %270
  br label %274
273:
  br label %274
274:
  %275 = phi float [ %258, %273 ], [ %272, %271 ]
  %276 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %277 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %276)
  %278 = sub i32 0, %200
  %279 = add i32 %277, %200
  %280 = and i32 %279, %278
  %281 = xor i32 %277, 16
  %282 = icmp slt i32 %281, %280
  %283 = select i1 %282, i32 %281, i32 %277
  %284 = shl i32 %283, 2
  %285 = bitcast float %275 to i32
  %286 = call i32 @llvm.amdgcn.ds.bpermute(i32 %284, i32 %285)
  %287 = bitcast i32 %286 to float
  br i1 %282, label %288, label %290
288:
  %289 = fadd float %275, %287
  br label %291
290:
  br label %291
291:
  %292 = phi float [ %275, %290 ], [ %289, %288 ]
  br label %354
293:
  %294 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %295 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %294)
  %296 = add i32 %295, 32
  %297 = and i32 %296, -32
  %298 = xor i32 %295, 1
  %299 = icmp slt i32 %298, %297
  %300 = select i1 %299, i32 %298, i32 %295
  %301 = shl i32 %300, 2
  %302 = bitcast float %205 to i32
  %303 = call i32 @llvm.amdgcn.ds.bpermute(i32 %301, i32 %302)
  %304 = bitcast i32 %303 to float
  %305 = fadd float %205, %304
  %306 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %307 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %306)
  %308 = add i32 %307, 32
  %309 = and i32 %308, -32
  %310 = xor i32 %307, 2
  %311 = icmp slt i32 %310, %309
  %312 = select i1 %311, i32 %310, i32 %307
  %313 = shl i32 %312, 2
  %314 = bitcast float %305 to i32
  %315 = call i32 @llvm.amdgcn.ds.bpermute(i32 %313, i32 %314)
  %316 = bitcast i32 %315 to float
  %317 = fadd float %305, %316
  %318 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %319 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %318)
  %320 = add i32 %319, 32
  %321 = and i32 %320, -32
  %322 = xor i32 %319, 4
  %323 = icmp slt i32 %322, %321
  %324 = select i1 %323, i32 %322, i32 %319
  %325 = shl i32 %324, 2
  %326 = bitcast float %317 to i32
  %327 = call i32 @llvm.amdgcn.ds.bpermute(i32 %325, i32 %326)
  %328 = bitcast i32 %327 to float
  %329 = fadd float %317, %328
  %330 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %331 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %330)
  %332 = add i32 %331, 32
  %333 = and i32 %332, -32
  %334 = xor i32 %331, 8
  %335 = icmp slt i32 %334, %333
  %336 = select i1 %335, i32 %334, i32 %331
  %337 = shl i32 %336, 2
  %338 = bitcast float %329 to i32
  %339 = call i32 @llvm.amdgcn.ds.bpermute(i32 %337, i32 %338)
  %340 = bitcast i32 %339 to float
  %341 = fadd float %329, %340
  %342 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %343 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %342)
  %344 = add i32 %343, 32
  %345 = and i32 %344, -32
  %346 = xor i32 %343, 16
  %347 = icmp slt i32 %346, %345
  %348 = select i1 %347, i32 %346, i32 %343
  %349 = shl i32 %348, 2
  %350 = bitcast float %341 to i32
  %351 = call i32 @llvm.amdgcn.ds.bpermute(i32 %349, i32 %350)
  %352 = bitcast i32 %351 to float
  %353 = fadd float %341, %352
  br label %354
354:
  %355 = phi float [ %353, %293 ], [ %292, %291 ]
  store float %355, ptr addrspace(3) @__wg_kernel_0, align 4
  br label %357
356:
  br label %357
357:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %358 = load float, ptr addrspace(3) @__wg_kernel_0, align 4
  %359 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %7, 1
  %360 = getelementptr inbounds nuw float, ptr addrspace(1) %359, i64 %14
  store float %358, ptr addrspace(1) %360, align 4
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i64 @__ockl_get_local_size(i32)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #1
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.z() #1
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #2
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32) #2
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #3
declare void @llvm.amdgcn.s.barrier() #4
attributes #0 = { "amdgpu-flat-work-group-size"="128,128" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #4 = { convergent nocallback nofree nounwind willreturn }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 128, i32 1, i32 1}
