; --target gfx1100 --block 64 --arg in:i32[2,32] --arg out:i32[2,32] --expect out=sum(in,axis=1)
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
  %16 = getelementptr inbounds nuw i32, ptr addrspace(1) %15, i64 %14
  %17 = load i32, ptr addrspace(1) %16, align 4
  %18 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %19 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %18)
  %20 = add i32 %19, 32
  %21 = and i32 %20, -32
  %22 = xor i32 %19, 1
  %23 = icmp slt i32 %22, %21
  %24 = select i1 %23, i32 %22, i32 %19
  %25 = shl i32 %24, 2
  %26 = call i32 @llvm.amdgcn.ds.bpermute(i32 %25, i32 %17)
  %27 = add i32 %17, %26
  %28 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %29 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %28)
  %30 = add i32 %29, 32
  %31 = and i32 %30, -32
  %32 = xor i32 %29, 2
  %33 = icmp slt i32 %32, %31
  %34 = select i1 %33, i32 %32, i32 %29
  %35 = shl i32 %34, 2
  %36 = call i32 @llvm.amdgcn.ds.bpermute(i32 %35, i32 %27)
  %37 = add i32 %27, %36
  %38 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %39 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %38)
  %40 = add i32 %39, 32
  %41 = and i32 %40, -32
  %42 = xor i32 %39, 4
  %43 = icmp slt i32 %42, %41
  %44 = select i1 %43, i32 %42, i32 %39
  %45 = shl i32 %44, 2
  %46 = call i32 @llvm.amdgcn.ds.bpermute(i32 %45, i32 %37)
  %47 = add i32 %37, %46
  %48 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %49 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %48)
  %50 = add i32 %49, 32
  %51 = and i32 %50, -32
  %52 = xor i32 %49, 8
  %53 = icmp slt i32 %52, %51
  %54 = select i1 %53, i32 %52, i32 %49
  %55 = shl i32 %54, 2
  %56 = call i32 @llvm.amdgcn.ds.bpermute(i32 %55, i32 %47)
  %57 = add i32 %47, %56
  %58 = call noundef range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %59 = call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %58)
  %60 = add i32 %59, 32
  %61 = and i32 %60, -32
  %62 = xor i32 %59, 16
  %63 = icmp slt i32 %62, %61
  %64 = select i1 %63, i32 %62, i32 %59
  %65 = shl i32 %64, 2
  %66 = call i32 @llvm.amdgcn.ds.bpermute(i32 %65, i32 %57)
  %67 = add i32 %57, %66
  %68 = extractvalue { ptr addrspace(1), ptr addrspace(1), i64, [1 x i64], [1 x i64] } %7, 1
  %69 = getelementptr inbounds nuw i32, ptr addrspace(1) %68, i64 %14
  store i32 %67, ptr addrspace(1) %69, align 4
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #2
declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32) #2
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #3
attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #3 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 64, i32 1, i32 1}
