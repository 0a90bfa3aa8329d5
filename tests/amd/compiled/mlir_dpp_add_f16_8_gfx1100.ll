; --target gfx1100 --block 64 --arg in:f16[8,8] --arg out:f16[8,8] --expect out=sum(in,axis=1)
define amdgpu_kernel void @kernel(ptr addrspace(1) %0, ptr addrspace(1) %1) #0 !reqd_work_group_size !1 {
  %3 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } poison, ptr addrspace(1) %1, 0
  %4 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %3, ptr addrspace(1) %1, 1
  %5 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %4, i64 0, 2
  %6 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %5, i64 64, 3, 0
  %7 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %6, i64 1, 4, 0
  %8 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } poison, ptr addrspace(1) %0, 0
  %9 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %8, ptr addrspace(1) %0, 1
  %10 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %9, i64 0, 2
  %11 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %10, i64 64, 3, 0
  %12 = insertvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %11, i64 1, 4, 0
  %13 = call range(i32 0, 64) i32 @llvm.amdgcn.workitem.id.x()
  %14 = sext i32 %13 to i64
  %15 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %12, 1
  %16 = getelementptr inbounds nuw half, ptr addrspace(1) %15, i64 %14
  %17 = load half, ptr addrspace(1) %16, align 2
  %18 = bitcast half %17 to i16
  %19 = insertelement <2 x i16> undef, i16 %18, i32 0
  %20 = bitcast <2 x i16> %19 to i32
  %21 = bitcast half %17 to i16
  %22 = insertelement <2 x i16> undef, i16 %21, i32 0
  %23 = bitcast <2 x i16> %22 to i32
  %24 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %23, i32 %20, i32 177, i32 15, i32 15, i1 true)
  %25 = trunc i32 %24 to i16
  %26 = bitcast i16 %25 to half
  %27 = fadd half %17, %26
  %28 = bitcast half %27 to i16
  %29 = insertelement <2 x i16> undef, i16 %28, i32 0
  %30 = bitcast <2 x i16> %29 to i32
  %31 = bitcast half %27 to i16
  %32 = insertelement <2 x i16> undef, i16 %31, i32 0
  %33 = bitcast <2 x i16> %32 to i32
  %34 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %33, i32 %30, i32 78, i32 15, i32 15, i1 true)
  %35 = trunc i32 %34 to i16
  %36 = bitcast i16 %35 to half
  %37 = fadd half %27, %36
  %38 = bitcast half %37 to i16
  %39 = insertelement <2 x i16> undef, i16 %38, i32 0
  %40 = bitcast <2 x i16> %39 to i32
  %41 = bitcast half %37 to i16
  %42 = insertelement <2 x i16> undef, i16 %41, i32 0
  %43 = bitcast <2 x i16> %42 to i32
  %44 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %43, i32 %40, i32 321, i32 15, i32 15, i1 true)
  %45 = trunc i32 %44 to i16
  %46 = bitcast i16 %45 to half
  %47 = fadd half %37, %46
  %48 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %7, 1
  %49 = getelementptr inbounds nuw half, ptr addrspace(1) %48, i64 %14
  store half %47, ptr addrspace(1) %49, align 2
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2
attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 64, i32 1, i32 1}
