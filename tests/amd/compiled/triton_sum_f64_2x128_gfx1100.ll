; --target gfx1100 --block 64 --shared 32 --arg in:f64[2,128] --arg out:f64[2] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 1
  %9 = and i32 %5, 1
  %10 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %11 = shl nuw nsw i32 %8, 8
  %12 = shl nuw nsw i32 %5, 3
  %13 = and i32 %12, 248
  %14 = or disjoint i32 %11, %13
  %15 = tail call double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) %10, i32 %14, i32 0, i32 0)
  %16 = bitcast double %15 to <1 x double>
  %17 = extractelement <1 x double> %16, i64 0
  %18 = or disjoint i32 %14, 512
  %19 = tail call double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) %10, i32 %18, i32 0, i32 0)
  %20 = bitcast double %19 to <1 x double>
  %21 = extractelement <1 x double> %20, i64 0
  %22 = or disjoint i32 %14, 1024
  %23 = tail call double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) %10, i32 %22, i32 0, i32 0)
  %24 = bitcast double %23 to <1 x double>
  %25 = extractelement <1 x double> %24, i64 0
  %26 = or disjoint i32 %14, 1536
  %27 = tail call double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) %10, i32 %26, i32 0, i32 0)
  %28 = bitcast double %27 to <1 x double>
  %29 = extractelement <1 x double> %28, i64 0
  %30 = fadd double %17, %21
  %31 = fadd double %25, %29
  %32 = bitcast double %30 to i64
  %33 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %32, i32 280, i32 15, i32 15, i1 true)
  %34 = bitcast i64 %33 to double
  %35 = fadd double %30, %34
  %36 = bitcast double %35 to i64
  %37 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %36, i32 276, i32 15, i32 15, i1 true)
  %38 = bitcast i64 %37 to double
  %39 = fadd double %35, %38
  %40 = bitcast double %39 to i64
  %41 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %40, i32 274, i32 15, i32 15, i1 true)
  %42 = bitcast i64 %41 to double
  %43 = fadd double %39, %42
  %44 = bitcast double %43 to i64
  %45 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %44, i32 273, i32 15, i32 15, i1 true)
  %46 = bitcast i64 %45 to double
  %47 = fadd double %43, %46
  %48 = bitcast double %47 to i64
  %49 = tail call i64 @llvm.amdgcn.permlanex16.i64(i64 poison, i64 %48, i32 -1, i32 -1, i1 true, i1 false)
  %50 = bitcast i64 %49 to double
  %51 = fadd double %47, %50
  %52 = tail call double @llvm.amdgcn.readlane.f64(double %51, i32 31)
  %53 = bitcast double %31 to i64
  %54 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %53, i32 280, i32 15, i32 15, i1 true)
  %55 = bitcast i64 %54 to double
  %56 = fadd double %31, %55
  %57 = bitcast double %56 to i64
  %58 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %57, i32 276, i32 15, i32 15, i1 true)
  %59 = bitcast i64 %58 to double
  %60 = fadd double %56, %59
  %61 = bitcast double %60 to i64
  %62 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %61, i32 274, i32 15, i32 15, i1 true)
  %63 = bitcast i64 %62 to double
  %64 = fadd double %60, %63
  %65 = bitcast double %64 to i64
  %66 = tail call i64 @llvm.amdgcn.update.dpp.i64(i64 poison, i64 %65, i32 273, i32 15, i32 15, i1 true)
  %67 = bitcast i64 %66 to double
  %68 = fadd double %64, %67
  %69 = bitcast double %68 to i64
  %70 = tail call i64 @llvm.amdgcn.permlanex16.i64(i64 poison, i64 %69, i32 -1, i32 -1, i1 true, i1 false)
  %71 = bitcast i64 %70 to double
  %72 = fadd double %68, %71
  %73 = tail call double @llvm.amdgcn.readlane.f64(double %72, i32 31)
  %74 = shl nuw nsw i32 %8, 4
  %75 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %74
  %76 = insertelement <2 x double> poison, double %52, i64 0
  %77 = insertelement <2 x double> %76, double %73, i64 1
  store <2 x double> %77, ptr addrspace(3) %75, align 16
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %78 = shl nuw nsw i32 %9, 4
  %79 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %78
  %80 = load <2 x double>, ptr addrspace(3) %79, align 16
  %81 = extractelement <2 x double> %80, i64 0
  %82 = extractelement <2 x double> %80, i64 1
  %bc = bitcast double %81 to <2 x i32>
  %83 = extractelement <2 x i32> %bc, i64 0
  %84 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %83, i32 353, i32 15, i32 15, i1 true)
  %85 = extractelement <2 x i32> %bc, i64 1
  %86 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %85, i32 353, i32 15, i32 15, i1 true)
  %87 = insertelement <2 x i32> poison, i32 %84, i64 0
  %88 = insertelement <2 x i32> %87, i32 %86, i64 1
  %89 = bitcast <2 x i32> %88 to double
  %90 = fadd double %81, %89
  %bc2 = bitcast double %82 to <2 x i32>
  %91 = extractelement <2 x i32> %bc2, i64 0
  %92 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %91, i32 353, i32 15, i32 15, i1 true)
  %93 = extractelement <2 x i32> %bc2, i64 1
  %94 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %93, i32 353, i32 15, i32 15, i1 true)
  %95 = insertelement <2 x i32> poison, i32 %92, i64 0
  %96 = insertelement <2 x i32> %95, i32 %94, i64 1
  %97 = bitcast <2 x i32> %96 to double
  %98 = fadd double %82, %97
  %99 = icmp eq i32 %9, 0
  %100 = select i1 %99, double %98, double %90
  %bc4 = bitcast double %100 to <2 x i32>
  %101 = extractelement <2 x i32> %bc4, i64 0
  %102 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %101, i32 353, i32 15, i32 15, i1 true)
  %103 = extractelement <2 x i32> %bc4, i64 1
  %104 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %103, i32 353, i32 15, i32 15, i1 true)
  %105 = insertelement <2 x i32> poison, i32 %102, i64 0
  %106 = insertelement <2 x i32> %105, i32 %104, i64 1
  %107 = bitcast <2 x i32> %106 to double
  %108 = select i1 %99, double %90, double %107
  %109 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %110 = and i32 %5, 30
  %111 = or disjoint i32 %8, %110
  %112 = icmp eq i32 %111, 0
  %113 = shl nuw nsw i32 %9, 3
  %114 = select i1 %112, i32 %113, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.f64(double %108, ptr addrspace(8) %109, i32 %114, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare double @llvm.amdgcn.raw.ptr.buffer.load.f64(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i64 @llvm.amdgcn.update.dpp.i64(i64, i64, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare i64 @llvm.amdgcn.permlanex16.i64(i64, i64, i32, i32, i1 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.raw.ptr.buffer.store.f64(double, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
declare double @llvm.amdgcn.readlane.f64(double, i32) #8
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
