; --target gfx942 --block 128 --arg in:i16[32,4] --arg out:i16[32,4] --expect out=xor(in,axis=1)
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
  %16 = getelementptr inbounds nuw i16, ptr addrspace(1) %15, i64 %14
  %17 = load i16, ptr addrspace(1) %16, align 2
  %18 = insertelement <2 x i16> undef, i16 %17, i32 0
  %19 = bitcast <2 x i16> %18 to i32
  %20 = insertelement <2 x i16> undef, i16 %17, i32 0
  %21 = bitcast <2 x i16> %20 to i32
  %22 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %21, i32 %19, i32 177, i32 15, i32 15, i1 true)
  %23 = trunc i32 %22 to i16
  %24 = xor i16 %17, %23
  %25 = insertelement <2 x i16> undef, i16 %24, i32 0
  %26 = bitcast <2 x i16> %25 to i32
  %27 = insertelement <2 x i16> undef, i16 %24, i32 0
  %28 = bitcast <2 x i16> %27 to i32
  %29 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %28, i32 %26, i32 78, i32 15, i32 15, i1 true)
  %30 = trunc i32 %29 to i16
  %31 = xor i16 %24, %30
  %32 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %7, 1
  %33 = getelementptr inbounds nuw i16, ptr addrspace(1) %32, i64 %14
  store i16 %31, ptr addrspace(1) %33, align 2
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2
attributes #0 = { "amdgpu-flat-work-group-size"="128,128" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 128, i32 1, i32 1}
