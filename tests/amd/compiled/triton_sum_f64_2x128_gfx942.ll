; --target gfx942 --block 128 --shared 32 --arg in:f64[2,128] --arg out:f64[2] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 6
  %8 = and i32 %7, 1
  %9 = and i32 %5, 1
  %10 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %11 = shl nuw nsw i32 %8, 9
  %12 = shl nuw nsw i32 %5, 3
  %13 = and i32 %12, 504
  %14 = or disjoint i32 %11, %13
  %15 = tail call double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) %10, i32 %14, i32 0, i32 0)
  %16 = bitcast double %15 to <1 x double>
  %17 = extractelement <1 x double> %16, i64 0
  %18 = or disjoint i32 %14, 1024
  %19 = tail call double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) %10, i32 %18, i32 0, i32 0)
  %20 = bitcast double %19 to <1 x double>
  %21 = extractelement <1 x double> %20, i64 0
  %22 = bitcast double %17 to i64
  %23 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %22, i32 280, i32 15, i32 15, i1 true)
  %24 = bitcast i64 %23 to double
  %25 = fadd double %17, %24
  %26 = bitcast double %25 to i64
  %27 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %26, i32 276, i32 15, i32 15, i1 true)
  %28 = bitcast i64 %27 to double
  %29 = fadd double %25, %28
  %30 = bitcast double %29 to i64
  %31 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %30, i32 274, i32 15, i32 15, i1 true)
  %32 = bitcast i64 %31 to double
  %33 = fadd double %29, %32
  %34 = bitcast double %33 to i64
  %35 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %34, i32 273, i32 15, i32 15, i1 true)
  %36 = bitcast i64 %35 to double
  %37 = fadd double %33, %36
  %38 = bitcast double %37 to i64
  %39 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 %38, i64 %38, i32 322, i32 10, i32 15, i1 true)
  %40 = bitcast i64 %39 to double
  %41 = fadd double %37, %40
  %42 = bitcast double %41 to i64
  %43 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %42, i32 323, i32 15, i32 15, i1 true)
  %44 = bitcast i64 %43 to double
  %45 = fadd double %41, %44
  %46 = tail call double @llvm.amdgcn.readlane.f64(double %45, i32 63)
  %47 = bitcast double %21 to i64
  %48 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %47, i32 280, i32 15, i32 15, i1 true)
  %49 = bitcast i64 %48 to double
  %50 = fadd double %21, %49
  %51 = bitcast double %50 to i64
  %52 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %51, i32 276, i32 15, i32 15, i1 true)
  %53 = bitcast i64 %52 to double
  %54 = fadd double %50, %53
  %55 = bitcast double %54 to i64
  %56 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %55, i32 274, i32 15, i32 15, i1 true)
  %57 = bitcast i64 %56 to double
  %58 = fadd double %54, %57
  %59 = bitcast double %58 to i64
  %60 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %59, i32 273, i32 15, i32 15, i1 true)
  %61 = bitcast i64 %60 to double
  %62 = fadd double %58, %61
  %63 = bitcast double %62 to i64
  %64 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 %63, i64 %63, i32 322, i32 10, i32 15, i1 true)
  %65 = bitcast i64 %64 to double
  %66 = fadd double %62, %65
  %67 = bitcast double %66 to i64
  %68 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %67, i32 323, i32 15, i32 15, i1 true)
  %69 = bitcast i64 %68 to double
  %70 = fadd double %66, %69
  %71 = tail call double @llvm.amdgcn.readlane.f64(double %70, i32 63)
  %72 = shl nuw nsw i32 %8, 4
  %73 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %72
  %74 = insertelement <2 x double> poison, double %46, i64 0
  %75 = insertelement <2 x double> %74, double %71, i64 1
  store <2 x double> %75, ptr addrspace(3) %73, align 16
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %76 = shl nuw nsw i32 %9, 4
  %77 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %76
  %78 = load <2 x double>, ptr addrspace(3) %77, align 16
  %79 = extractelement <2 x double> %78, i64 0
  %80 = extractelement <2 x double> %78, i64 1
  %bc = bitcast double %79 to <2 x i32>
  %81 = extractelement <2 x i32> %bc, i64 0
  %82 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %81, i32 177, i32 15, i32 15, i1 true)
  %83 = extractelement <2 x i32> %bc, i64 1
  %84 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %83, i32 177, i32 15, i32 15, i1 true)
  %85 = insertelement <2 x i32> poison, i32 %82, i64 0
  %86 = insertelement <2 x i32> %85, i32 %84, i64 1
  %87 = bitcast <2 x i32> %86 to double
  %88 = fadd double %79, %87
  %bc2 = bitcast double %80 to <2 x i32>
  %89 = extractelement <2 x i32> %bc2, i64 0
  %90 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %89, i32 177, i32 15, i32 15, i1 true)
  %91 = extractelement <2 x i32> %bc2, i64 1
  %92 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %91, i32 177, i32 15, i32 15, i1 true)
  %93 = insertelement <2 x i32> poison, i32 %90, i64 0
  %94 = insertelement <2 x i32> %93, i32 %92, i64 1
  %95 = bitcast <2 x i32> %94 to double
  %96 = fadd double %80, %95
  %97 = icmp eq i32 %9, 0
  %98 = select i1 %97, double %96, double %88
  %bc4 = bitcast double %98 to <2 x i32>
  %99 = extractelement <2 x i32> %bc4, i64 0
  %100 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %99, i32 177, i32 15, i32 15, i1 true)
  %101 = extractelement <2 x i32> %bc4, i64 1
  %102 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %101, i32 177, i32 15, i32 15, i1 true)
  %103 = insertelement <2 x i32> poison, i32 %100, i64 0
  %104 = insertelement <2 x i32> %103, i32 %102, i64 1
  %105 = bitcast <2 x i32> %104 to double
  %106 = select i1 %97, double %88, double %105
  %107 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  %108 = and i32 %5, 62
  %109 = or disjoint i32 %8, %108
  %110 = icmp eq i32 %109, 0
  %111 = shl nuw nsw i32 %9, 3
  %112 = select i1 %110, i32 %111, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.f64(double %106, ptr addrspace(8) %107, i32 %112, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i64 @llvm.amdgcn.update.dpp.i64(i64, i64, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.raw.ptr.buffer.store.f64(double, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
declare double @llvm.amdgcn.readlane.f64(double, i32) #8
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #8 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!2 = !{!"amdgpu-synchronize-as", !"local"}
