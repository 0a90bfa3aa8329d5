; --target gfx1100 --block 128 --shared 32 --arg in:f32[4,64] --arg out:f32[4] --arg null --arg null --expect out=max(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 3
  %9 = and i32 %5, 31
  %10 = shl nuw nsw i32 %8, 5
  %.masked = and i32 %10, 32
  %11 = or disjoint i32 %.masked, %9
  %12 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %13 = shl nuw nsw i32 %8, 7
  %14 = and i32 %13, 256
  %15 = shl nuw nsw i32 %11, 2
  %16 = or disjoint i32 %15, %14
  %17 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %12, i32 %16, i32 0, i32 0)
  %18 = bitcast float %17 to <1 x float>
  %19 = extractelement <1 x float> %18, i64 0
  %20 = or disjoint i32 %16, 512
  %21 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %12, i32 %20, i32 0, i32 0)
  %22 = bitcast float %21 to <1 x float>
  %23 = extractelement <1 x float> %22, i64 0
  %24 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %19, i32 280, i32 15, i32 15, i1 true)
  %25 = tail call float @llvm.maxnum.f32(float %19, float %24)
  %26 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %25, i32 276, i32 15, i32 15, i1 true)
  %27 = tail call float @llvm.maxnum.f32(float %25, float %26)
  %28 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %27, i32 274, i32 15, i32 15, i1 true)
  %29 = tail call float @llvm.maxnum.f32(float %27, float %28)
  %30 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %29, i32 273, i32 15, i32 15, i1 true)
  %31 = tail call float @llvm.maxnum.f32(float %29, float %30)
  %32 = bitcast float %31 to i32
  %33 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %32, i32 -1, i32 -1, i1 true, i1 false)
  %34 = bitcast i32 %33 to float
  %35 = tail call float @llvm.maxnum.f32(float %31, float %34)
  %36 = tail call float @llvm.amdgcn.readlane.f32(float %35, i32 31)
  %37 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %23, i32 280, i32 15, i32 15, i1 true)
  %38 = tail call float @llvm.maxnum.f32(float %23, float %37)
  %39 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %38, i32 276, i32 15, i32 15, i1 true)
  %40 = tail call float @llvm.maxnum.f32(float %38, float %39)
  %41 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %40, i32 274, i32 15, i32 15, i1 true)
  %42 = tail call float @llvm.maxnum.f32(float %40, float %41)
  %43 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %42, i32 273, i32 15, i32 15, i1 true)
  %44 = tail call float @llvm.maxnum.f32(float %42, float %43)
  %45 = bitcast float %44 to i32
  %46 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %45, i32 -1, i32 -1, i1 true, i1 false)
  %47 = bitcast i32 %46 to float
  %48 = tail call float @llvm.maxnum.f32(float %44, float %47)
  %49 = tail call float @llvm.amdgcn.readlane.f32(float %48, i32 31)
  %50 = shl nuw nsw i32 %7, 4
  %51 = and i32 %50, 16
  %52 = shl nuw nsw i32 %7, 2
  %53 = and i32 %52, 8
  %54 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %51
  %55 = getelementptr inbounds nuw i8, ptr addrspace(3) %54, i32 %53
  %56 = insertelement <2 x float> poison, float %36, i64 0
  %57 = insertelement <2 x float> %56, float %49, i64 1
  store <2 x float> %57, ptr addrspace(3) %55, align 8
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %58 = shl nuw nsw i32 %5, 4
  %59 = and i32 %58, 16
  %60 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %59
  %61 = getelementptr inbounds nuw i8, ptr addrspace(3) %60, i32 %53
  %62 = load <2 x float>, ptr addrspace(3) %61, align 8
  %63 = extractelement <2 x float> %62, i64 0
  %64 = extractelement <2 x float> %62, i64 1
  %65 = bitcast float %63 to i32
  %66 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %65, i32 353, i32 15, i32 15, i1 true)
  %67 = bitcast i32 %66 to float
  %68 = tail call float @llvm.maxnum.f32(float %63, float %67)
  %69 = bitcast float %64 to i32
  %70 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %69, i32 353, i32 15, i32 15, i1 true)
  %71 = bitcast i32 %70 to float
  %72 = tail call float @llvm.maxnum.f32(float %64, float %71)
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %73 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %53
  %74 = insertelement <2 x float> poison, float %68, i64 0
  %75 = insertelement <2 x float> %74, float %72, i64 1
  store <2 x float> %75, ptr addrspace(3) %73, align 8
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %trunc = trunc i32 %5 to i4
  %76 = and i4 %trunc, 3
  %mask = tail call i4 @llvm.bitreverse.i4(i4 %76)
  %77 = zext i4 %mask to i32
  %78 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %77
  %79 = load float, ptr addrspace(3) %78, align 4
  %80 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %81 = and i32 %5, 28
  %82 = or disjoint i32 %8, %81
  %83 = icmp eq i32 %82, 0
  %84 = shl nuw nsw i32 %5, 2
  %85 = and i32 %84, 12
  %86 = select i1 %83, i32 %85, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %79, ptr addrspace(8) %80, i32 %86, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare float @llvm.maxnum.f32(float, float) #3
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.raw.ptr.buffer.store.f32(float, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
declare float @llvm.amdgcn.readlane.f32(float, i32) #8
declare i4 @llvm.bitreverse.i4(i4) #9
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #8 = { convergent nocallback nofree nounwind willreturn memory(none) }
attributes #9 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
