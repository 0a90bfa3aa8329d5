; --target gfx942 --block 128 --shared 16 --arg in:f32[1,128] --arg out:i32[1] --arg null --arg null --expect out=argmax(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 6
  %8 = and i32 %7, 1
  %9 = and i32 %5, 63
  %10 = shl nuw nsw i32 %8, 6
  %11 = or disjoint i32 %10, %9
  %12 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %13 = shl nuw nsw i32 %11, 2
  %14 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %12, i32 %13, i32 0, i32 0)
  %15 = bitcast float %14 to <1 x float>
  %16 = extractelement <1 x float> %15, i64 0
  %17 = bitcast float %16 to i32
  %18 = shl nuw nsw i32 %9, 2
  %19 = xor i32 %18, 128
  %20 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %19, i32 %17)
  %21 = bitcast i32 %20 to float
  %22 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %19, i32 %11)
  %23 = fcmp oeq float %16, %21
  %24 = icmp slt i32 %11, %22
  %25 = and i1 %23, %24
  %26 = fcmp ogt float %16, %21
  %27 = or i1 %26, %25
  %28 = select i1 %27, float %16, float %21
  %29 = select i1 %27, i32 %11, i32 %22
  %30 = bitcast float %28 to i32
  %31 = xor i32 %18, 64
  %32 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %31, i32 %30)
  %33 = bitcast i32 %32 to float
  %34 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %31, i32 %29)
  %35 = fcmp oeq float %28, %33
  %36 = icmp slt i32 %29, %34
  %37 = and i1 %35, %36
  %38 = fcmp ogt float %28, %33
  %39 = or i1 %38, %37
  %40 = select i1 %39, float %28, float %33
  %41 = select i1 %39, i32 %29, i32 %34
  %42 = bitcast float %40 to i32
  %43 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %42, i32 296, i32 15, i32 15, i1 true)
  %44 = bitcast i32 %43 to float
  %45 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %41, i32 296, i32 15, i32 15, i1 true)
  %46 = fcmp oeq float %40, %44
  %47 = icmp slt i32 %41, %45
  %48 = and i1 %46, %47
  %49 = fcmp ogt float %40, %44
  %50 = or i1 %49, %48
  %51 = select i1 %50, float %40, float %44
  %52 = select i1 %50, i32 %41, i32 %45
  %53 = bitcast float %51 to i32
  %54 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %53, i32 321, i32 15, i32 15, i1 true)
  %55 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %54, i32 27, i32 15, i32 15, i1 true)
  %56 = bitcast i32 %55 to float
  %57 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %52, i32 321, i32 15, i32 15, i1 true)
  %58 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %57, i32 27, i32 15, i32 15, i1 true)
  %59 = fcmp oeq float %51, %56
  %60 = icmp slt i32 %52, %58
  %61 = and i1 %59, %60
  %62 = fcmp ogt float %51, %56
  %63 = or i1 %62, %61
  %64 = select i1 %63, float %51, float %56
  %65 = select i1 %63, i32 %52, i32 %58
  %66 = bitcast float %64 to i32
  %67 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %66, i32 78, i32 15, i32 15, i1 true)
  %68 = bitcast i32 %67 to float
  %69 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %65, i32 78, i32 15, i32 15, i1 true)
  %70 = fcmp oeq float %64, %68
  %71 = icmp slt i32 %65, %69
  %72 = and i1 %70, %71
  %73 = fcmp ogt float %64, %68
  %74 = or i1 %73, %72
  %75 = select i1 %74, float %64, float %68
  %76 = select i1 %74, i32 %65, i32 %69
  %77 = bitcast float %75 to i32
  %78 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %77, i32 177, i32 15, i32 15, i1 true)
  %79 = bitcast i32 %78 to float
  %80 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %76, i32 177, i32 15, i32 15, i1 true)
  %81 = fcmp oeq float %75, %79
  %82 = icmp slt i32 %76, %80
  %83 = and i1 %81, %82
  %84 = fcmp ogt float %75, %79
  %85 = or i1 %84, %83
  %86 = select i1 %85, float %75, float %79
  %87 = select i1 %85, i32 %76, i32 %80
  %88 = shl nuw nsw i32 %8, 2
  %89 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %88
  %90 = insertelement <1 x float> poison, float %86, i64 0
  store <1 x float> %90, ptr addrspace(3) %89, align 4
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %91 = shl nuw nsw i32 %5, 2
  %92 = and i32 %91, 4
  %93 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %92
  %94 = load <1 x float>, ptr addrspace(3) %93, align 4
  %95 = extractelement <1 x float> %94, i64 0
  %96 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8), i32 %88
  %97 = insertelement <1 x i32> poison, i32 %87, i64 0
  store <1 x i32> %97, ptr addrspace(3) %96, align 4
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %98 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8), i32 %92
  %99 = load <1 x i32>, ptr addrspace(3) %98, align 4
  %100 = extractelement <1 x i32> %99, i64 0
  %101 = bitcast float %95 to i32
  %102 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %101, i32 177, i32 15, i32 15, i1 true)
  %103 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %100, i32 177, i32 15, i32 15, i1 true)
  %104 = or i32 %8, %9
  %105 = icmp eq i32 %104, 0
  br i1 %105, label %106, label %115
106:
  %107 = bitcast i32 %102 to float
  %108 = fcmp ogt float %95, %107
  %109 = fcmp oeq float %95, %107
  %110 = icmp slt i32 %100, %103
  %111 = and i1 %109, %110
  %112 = or i1 %108, %111
  %113 = select i1 %112, i32 %100, i32 %103
  %114 = insertelement <1 x i32> poison, i32 %113, i64 0
  store <1 x i32> %114, ptr addrspace(1) %1, align 4
  br label %115
115:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #5
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!2 = !{!"amdgpu-synchronize-as", !"local"}
