; --target gfx942 --block 128 --arg in:u32[128] --arg out:u32[128] --expect out=min(in)
@__wg_kernel_0 = internal addrspace(3) global [32 x i32] undef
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
  %16 = getelementptr inbounds nuw i32, ptr addrspace(1) %15, i64 %14
  %17 = load i32, ptr addrspace(1) %16, align 4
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
  br i1 %43, label %44, label %120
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
  %54 = call i32 @llvm.amdgcn.ds.bpermute(i32 %53, i32 %17)
  br i1 %51, label %55, label %57
55:
  %56 = call i32 @llvm.umin.i32(i32 %17, i32 %54)
  br label %58
57:
  br label %58
58:
  %59 = phi i32 [ %17, %57 ], [ %56, %55 ]
  %60 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %61 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %60)
  %62 = sub i32 0, %42
  %63 = add i32 %61, %42
  %64 = and i32 %63, %62
  %65 = xor i32 %61, 2
  %66 = icmp slt i32 %65, %64
  %67 = select i1 %66, i32 %65, i32 %61
  %68 = shl i32 %67, 2
  %69 = call i32 @llvm.amdgcn.ds.bpermute(i32 %68, i32 %59)
  br i1 %66, label %70, label %72
70:
  %71 = call i32 @llvm.umin.i32(i32 %59, i32 %69)
  br label %73
72:
  br label %73
73:
  %74 = phi i32 [ %59, %72 ], [ %71, %70 ]
  %75 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %76 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %75)
  %77 = sub i32 0, %42
  %78 = add i32 %76, %42
  %79 = and i32 %78, %77
  %80 = xor i32 %76, 4
  %81 = icmp slt i32 %80, %79
  %82 = select i1 %81, i32 %80, i32 %76
  %83 = shl i32 %82, 2
  %84 = call i32 @llvm.amdgcn.ds.bpermute(i32 %83, i32 %74)
  br i1 %81, label %85, label %87
85:
  %86 = call i32 @llvm.umin.i32(i32 %74, i32 %84)
  br label %88
87:
  br label %88
88:
  %89 = phi i32 [ %74, %87 ], [ %86, %85 ]
  %90 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %91 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %90)
  %92 = sub i32 0, %42
  %93 = add i32 %91, %42
  %94 = and i32 %93, %92
  %95 = xor i32 %91, 8
  %96 = icmp slt i32 %95, %94
  %97 = select i1 %96, i32 %95, i32 %91
  %98 = shl i32 %97, 2
  %99 = call i32 @llvm.amdgcn.ds.bpermute(i32 %98, i32 %89)
  br i1 %96, label %100, label %102
100:
  %101 = call i32 @llvm.umin.i32(i32 %89, i32 %99)
  br label %103
102:
  br label %103
103:
  %104 = phi i32 [ %89, %102 ], [ %101, %100 ]
  %105 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %106 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %105)
  %107 = sub i32 0, %42
  %108 = add i32 %106, %42
  %109 = and i32 %108, %107
  %110 = xor i32 %106, 16
  %111 = icmp slt i32 %110, %109
  %112 = select i1 %111, i32 %110, i32 %106
  %113 = shl i32 %112, 2
  %114 = call i32 @llvm.amdgcn.ds.bpermute(i32 %113, i32 %104)
  br i1 %111, label %115, label %117
115:
  %116 = call i32 @llvm.umin.i32(i32 %104, i32 %114)
  br label %118
117:
  br label %118
118:
  %119 = phi i32 [ %104, %117 ], [ %116, %115 ]
  br label %171
120:
  %121 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %122 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %121)
  %123 = add i32 %122, 32
  %124 = and i32 %123, -32
  %125 = xor i32 %122, 1
  %126 = icmp slt i32 %125, %124
  %127 = select i1 %126, i32 %125, i32 %122
  %128 = shl i32 %127, 2
  %129 = call i32 @llvm.amdgcn.ds.bpermute(i32 %128, i32 %17)
  %130 = call i32 @llvm.umin.i32(i32 %17, i32 %129)
  %131 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %132 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %131)
  %133 = add i32 %132, 32
  %134 = and i32 %133, -32
  %135 = xor i32 %132, 2
  %136 = icmp slt i32 %135, %134
  %137 = select i1 %136, i32 %135, i32 %132
  %138 = shl i32 %137, 2
  %139 = call i32 @llvm.amdgcn.ds.bpermute(i32 %138, i32 %130)
  %140 = call i32 @llvm.umin.i32(i32 %130, i32 %139)
  %141 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %142 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %141)
  %143 = add i32 %142, 32
  %144 = and i32 %143, -32
  %145 = xor i32 %142, 4
  %146 = icmp slt i32 %145, %144
  %147 = select i1 %146, i32 %145, i32 %142
  %148 = shl i32 %147, 2
  %149 = call i32 @llvm.amdgcn.ds.bpermute(i32 %148, i32 %140)
  %150 = call i32 @llvm.umin.i32(i32 %140, i32 %149)
  %151 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %152 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %151)
  %153 = add i32 %152, 32
  %154 = and i32 %153, -32
  %155 = xor i32 %152, 8
  %156 = icmp slt i32 %155, %154
  %157 = select i1 %156, i32 %155, i32 %152
  %158 = shl i32 %157, 2
  %159 = call i32 @llvm.amdgcn.ds.bpermute(i32 %158, i32 %150)
  %160 = call i32 @llvm.umin.i32(i32 %150, i32 %159)
  %161 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %162 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %161)
  %163 = add i32 %162, 32
  %164 = and i32 %163, -32
  %165 = xor i32 %162, 16
  %166 = icmp slt i32 %165, %164
  %167 = select i1 %166, i32 %165, i32 %162
  %168 = shl i32 %167, 2
  %169 = call i32 @llvm.amdgcn.ds.bpermute(i32 %168, i32 %160)
  %170 = call i32 @llvm.umin.i32(i32 %160, i32 %169)
  br label %171
171:
  %172 = phi i32 [ %170, %120 ], [ %119, %118 ]
  br i1 %40, label %173, label %177
173:
  %174 = sdiv i32 %37, 32
  %175 = sext i32 %174 to i64
  %176 = getelementptr inbounds nuw i32, ptr addrspace(3) @__wg_kernel_0, i64 %175
  store i32 %172, ptr addrspace(3) %176, align 4
  br label %178
177:
  br label %178
178:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %179 = add i32 %38, 31
  %180 = sdiv i32 %179, 32
  %181 = icmp slt i32 %37, %180
  br i1 %181, label %182, label %316
182:
  %183 = sext i32 %37 to i64
  %184 = getelementptr inbounds nuw i32, ptr addrspace(3) @__wg_kernel_0, i64 %183
  %185 = load i32, ptr addrspace(3) %184, align 4
  %186 = icmp slt i32 %180, 32
  br i1 %186, label %187, label %263
187:
  %188 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %189 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %188)
  %190 = sub i32 0, %180
  %191 = add i32 %189, %180
  %192 = and i32 %191, %190
  %193 = xor i32 %189, 1
  %194 = icmp slt i32 %193, %192
  %195 = select i1 %194, i32 %193, i32 %189
  %196 = shl i32 %195, 2
  %197 = call i32 @llvm.amdgcn.ds.bpermute(i32 %196, i32 %185)
  br i1 %194, label %198, label %200
198:
  %199 = call i32 @llvm.umin.i32(i32 %185, i32 %197)
  br label %201
200:
  br label %201
201:
  %202 = phi i32 [ %185, %200 ], [ %199, %198 ]
  %203 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %204 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %203)
  %205 = sub i32 0, %180
  %206 = add i32 %204, %180
  %207 = and i32 %206, %205
  %208 = xor i32 %204, 2
  %209 = icmp slt i32 %208, %207
  %210 = select i1 %209, i32 %208, i32 %204
  %211 = shl i32 %210, 2
  %212 = call i32 @llvm.amdgcn.ds.bpermute(i32 %211, i32 %202)
  br i1 %209, label %213, label %215
213:
  %214 = call i32 @llvm.umin.i32(i32 %202, i32 %212)
  br label %216
215:
  br label %216
216:
  %217 = phi i32 [ %202, %215 ], [ %214, %213 ]
  %218 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %219 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %218)
  %220 = sub i32 0, %180
  %221 = add i32 %219, %180
  %222 = and i32 %221, %220
  %223 = xor i32 %219, 4
  %224 = icmp slt i32 %223, %222
  %225 = select i1 %224, i32 %223, i32 %219
  %226 = shl i32 %225, 2
  %227 = call i32 @llvm.amdgcn.ds.bpermute(i32 %226, i32 %217)
  br i1 %224, label %228, label %230
228:
  %229 = call i32 @llvm.umin.i32(i32 %217, i32 %227)
  br label %231
230:
  br label %231
231:
  %232 = phi i32 [ %217, %230 ], [ %229, %228 ]
  %233 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %234 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %233)
  %235 = sub i32 0, %180
  %236 = add i32 %234, %180
  %237 = and i32 %236, %235
  %238 = xor i32 %234, 8
  %239 = icmp slt i32 %238, %237
  %240 = select i1 %239, i32 %238, i32 %234
  %241 = shl i32 %240, 2
  %242 = call i32 @llvm.amdgcn.ds.bpermute(i32 %241, i32 %232)
  br i1 %239, label %243, label %245
243:
  %244 = call i32 @llvm.umin.i32(i32 %232, i32 %242)
  br label %246
245:
  br label %246
246:
  %247 = phi i32 [ %232, %245 ], [ %244, %243 ]
  %248 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %249 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %248)
  %250 = sub i32 0, %180
  %251 = add i32 %249, %180
  %252 = and i32 %251, %250
  %253 = xor i32 %249, 16
  %254 = icmp slt i32 %253, %252
  %255 = select i1 %254, i32 %253, i32 %249
  %256 = shl i32 %255, 2
  %257 = call i32 @llvm.amdgcn.ds.bpermute(i32 %256, i32 %247)
  br i1 %254, label %258, label %260
258:
  %259 = call i32 @llvm.umin.i32(i32 %247, i32 %257)
  br label %261
260:
  br label %261
261:
  %262 = phi i32 [ %247, %260 ], [ %259, %258 ]
  br label %314
263:
  %264 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %265 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %264)
  %266 = add i32 %265, 32
  %267 = and i32 %266, -32
  %268 = xor i32 %265, 1
  %269 = icmp slt i32 %268, %267
  %270 = select i1 %269, i32 %268, i32 %265
  %271 = shl i32 %270, 2
  %272 = call i32 @llvm.amdgcn.ds.bpermute(i32 %271, i32 %185)
  %273 = call i32 @llvm.umin.i32(i32 %185, i32 %272)
  %274 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %275 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %274)
  %276 = add i32 %275, 32
  %277 = and i32 %276, -32
  %278 = xor i32 %275, 2
  %279 = icmp slt i32 %278, %277
  %280 = select i1 %279, i32 %278, i32 %275
  %281 = shl i32 %280, 2
  %282 = call i32 @llvm.amdgcn.ds.bpermute(i32 %281, i32 %273)
  %283 = call i32 @llvm.umin.i32(i32 %273, i32 %282)
  %284 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %285 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %284)
  %286 = add i32 %285, 32
  %287 = and i32 %286, -32
  %288 = xor i32 %285, 4
  %289 = icmp slt i32 %288, %287
  %290 = select i1 %289, i32 %288, i32 %285
  %291 = shl i32 %290, 2
  %292 = call i32 @llvm.amdgcn.ds.bpermute(i32 %291, i32 %283)
  %293 = call i32 @llvm.umin.i32(i32 %283, i32 %292)
  %294 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %295 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %294)
  %296 = add i32 %295, 32
  %297 = and i32 %296, -32
  %298 = xor i32 %295, 8
  %299 = icmp slt i32 %298, %297
  %300 = select i1 %299, i32 %298, i32 %295
  %301 = shl i32 %300, 2
  %302 = call i32 @llvm.amdgcn.ds.bpermute(i32 %301, i32 %293)
  %303 = call i32 @llvm.umin.i32(i32 %293, i32 %302)
  %304 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %305 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %304)
  %306 = add i32 %305, 32
  %307 = and i32 %306, -32
  %308 = xor i32 %305, 16
  %309 = icmp slt i32 %308, %307
  %310 = select i1 %309, i32 %308, i32 %305
  %311 = shl i32 %310, 2
  %312 = call i32 @llvm.amdgcn.ds.bpermute(i32 %311, i32 %303)
  %313 = call i32 @llvm.umin.i32(i32 %303, i32 %312)
  br label %314
314:
  %315 = phi i32 [ %313, %263 ], [ %262, %261 ]
  store i32 %315, ptr addrspace(3) @__wg_kernel_0, align 4
  br label %317
316:
  br label %317
317:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %318 = load i32, ptr addrspace(3) @__wg_kernel_0, align 4
  %319 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %7, 1
  %320 = getelementptr inbounds nuw i32, ptr addrspace(1) %319, i64 %14
  store i32 %318, ptr addrspace(1) %320, align 4
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i64 @__ockl_get_local_size(i32)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y() #1
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.z() #1
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #2
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32) #2
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #3
declare i32 @llvm.umin.i32(i32, i32) #4
declare void @llvm.amdgcn.s.barrier() #5
attributes #0 = { "amdgpu-flat-work-group-size"="128,128" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { convergent nocallback nofree nounwind willreturn }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 128, i32 1, i32 1}
