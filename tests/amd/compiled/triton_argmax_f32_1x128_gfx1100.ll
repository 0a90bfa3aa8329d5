; --target gfx1100 --block 64 --shared 16 --arg in:f32[1,128] --arg out:i32[1] --arg null --arg null --expect out=argmax(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 1
  %9 = and i32 %5, 31
  %10 = shl nuw nsw i32 %8, 5
  %11 = or disjoint i32 %10, %9
  %12 = or disjoint i32 %11, 64
  %13 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %14 = shl nuw nsw i32 %11, 2
  %15 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %13, i32 %14, i32 0, i32 0)
  %16 = bitcast float %15 to <1 x float>
  %17 = extractelement <1 x float> %16, i64 0
  %18 = shl nuw nsw i32 %12, 2
  %19 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %13, i32 %18, i32 0, i32 0)
  %20 = bitcast float %19 to <1 x float>
  %21 = extractelement <1 x float> %20, i64 0
  %22 = fcmp oge float %17, %21
  %23 = select i1 %22, float %17, float %21
  %24 = select i1 %22, i32 %11, i32 %12
  %25 = bitcast float %23 to i32
  %26 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %25, i32 1985229328, i32 -19088744, i1 true, i1 false)
  %27 = bitcast i32 %26 to float
  %28 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %24, i32 1985229328, i32 -19088744, i1 true, i1 false)
  %29 = fcmp oeq float %23, %27
  %30 = icmp slt i32 %24, %28
  %31 = and i1 %29, %30
  %32 = fcmp ogt float %23, %27
  %33 = or i1 %32, %31
  %34 = select i1 %33, float %23, float %27
  %35 = select i1 %33, i32 %24, i32 %28
  %36 = bitcast float %34 to i32
  %37 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %36, i32 360, i32 15, i32 15, i1 true)
  %38 = bitcast i32 %37 to float
  %39 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %35, i32 360, i32 15, i32 15, i1 true)
  %40 = fcmp oeq float %34, %38
  %41 = icmp slt i32 %35, %39
  %42 = and i1 %40, %41
  %43 = fcmp ogt float %34, %38
  %44 = or i1 %43, %42
  %45 = select i1 %44, float %34, float %38
  %46 = select i1 %44, i32 %35, i32 %39
  %47 = bitcast float %45 to i32
  %48 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %47, i32 356, i32 15, i32 15, i1 true)
  %49 = bitcast i32 %48 to float
  %50 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %46, i32 356, i32 15, i32 15, i1 true)
  %51 = fcmp oeq float %45, %49
  %52 = icmp slt i32 %46, %50
  %53 = and i1 %51, %52
  %54 = fcmp ogt float %45, %49
  %55 = or i1 %54, %53
  %56 = select i1 %55, float %45, float %49
  %57 = select i1 %55, i32 %46, i32 %50
  %58 = bitcast float %56 to i32
  %59 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %58, i32 354, i32 15, i32 15, i1 true)
  %60 = bitcast i32 %59 to float
  %61 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %57, i32 354, i32 15, i32 15, i1 true)
  %62 = fcmp oeq float %56, %60
  %63 = icmp slt i32 %57, %61
  %64 = and i1 %62, %63
  %65 = fcmp ogt float %56, %60
  %66 = or i1 %65, %64
  %67 = select i1 %66, float %56, float %60
  %68 = select i1 %66, i32 %57, i32 %61
  %69 = bitcast float %67 to i32
  %70 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %69, i32 353, i32 15, i32 15, i1 true)
  %71 = bitcast i32 %70 to float
  %72 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %68, i32 353, i32 15, i32 15, i1 true)
  %73 = fcmp oeq float %67, %71
  %74 = icmp slt i32 %68, %72
  %75 = and i1 %73, %74
  %76 = fcmp ogt float %67, %71
  %77 = or i1 %76, %75
  %78 = select i1 %77, float %67, float %71
  %79 = select i1 %77, i32 %68, i32 %72
  %80 = shl nuw nsw i32 %8, 2
  %81 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %80
  %82 = insertelement <1 x float> poison, float %78, i64 0
  store <1 x float> %82, ptr addrspace(3) %81, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %83 = shl nuw nsw i32 %5, 2
  %84 = and i32 %83, 4
  %85 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %84
  %86 = load <1 x float>, ptr addrspace(3) %85, align 4
  %87 = extractelement <1 x float> %86, i64 0
  %88 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8), i32 %80
  %89 = insertelement <1 x i32> poison, i32 %79, i64 0
  store <1 x i32> %89, ptr addrspace(3) %88, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %90 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8), i32 %84
  %91 = load <1 x i32>, ptr addrspace(3) %90, align 4
  %92 = extractelement <1 x i32> %91, i64 0
  %93 = bitcast float %87 to i32
  %94 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %93, i32 353, i32 15, i32 15, i1 true)
  %95 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %92, i32 353, i32 15, i32 15, i1 true)
  %96 = or i32 %8, %9
  %97 = icmp eq i32 %96, 0
  br i1 %97, label %98, label %107
98:
  %99 = bitcast i32 %94 to float
  %100 = fcmp ogt float %87, %99
  %101 = fcmp oeq float %87, %99
  %102 = icmp slt i32 %92, %95
  %103 = and i1 %101, %102
  %104 = or i1 %100, %103
  %105 = select i1 %104, i32 %92, i32 %95
  %106 = insertelement <1 x i32> poison, i32 %105, i64 0
  store <1 x i32> %106, ptr addrspace(1) %1, align 4
  br label %107
107:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #5
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
