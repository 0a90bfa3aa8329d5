; --target gfx942 --block 128 --arg in:i32[4,32] --arg out:i32[4,32] --expect out=sum(in,axis=1)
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
  %18 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %17, i32 %17, i32 177, i32 15, i32 15, i1 true)
  %19 = add i32 %17, %18
  %20 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %19, i32 %19, i32 78, i32 15, i32 15, i1 true)
  %21 = add i32 %19, %20
  %22 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %21, i32 %21, i32 321, i32 15, i32 15, i1 true)
  %23 = add i32 %21, %22
  %24 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %23, i32 %23, i32 320, i32 15, i32 15, i1 true)
  %25 = add i32 %23, %24
  %26 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %25, i32 %25, i32 322, i32 10, i32 15, i1 false)
  %27 = add i32 %25, %26
  %28 = call i32 @llvm.amdgcn.ds.swizzle(i32 %27, i32 992)
  %29 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %7, 1
  %30 = getelementptr inbounds nuw i32, ptr addrspace(1) %29, i64 %14
  store i32 %28, ptr addrspace(1) %30, align 4
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2
declare i32 @llvm.amdgcn.ds.swizzle(i32, i32 immarg) #2
attributes #0 = { "amdgpu-flat-work-group-size"="128,128" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 128, i32 1, i32 1}
