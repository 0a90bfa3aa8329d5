; --target gfx1100 --block 128 --shared 16 --arg in:f32[1,512] --arg out:f32[1] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 3
  %9 = and i32 %5, 31
  %10 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %11 = shl nuw nsw i32 %8, 9
  %12 = shl nuw nsw i32 %9, 4
  %13 = or disjoint i32 %11, %12
  %14 = tail call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) %10, i32 %13, i32 0, i32 0)
  %15 = extractelement <4 x float> %14, i64 0
  %16 = extractelement <4 x float> %14, i64 1
  %17 = extractelement <4 x float> %14, i64 2
  %18 = extractelement <4 x float> %14, i64 3
  %19 = fadd float %15, %16
  %20 = fadd float %17, %18
  %21 = fadd float %19, %20
  %22 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %21, i32 280, i32 15, i32 15, i1 true)
  %23 = fadd float %22, %21
  %24 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %23, i32 276, i32 15, i32 15, i1 true)
  %25 = fadd float %24, %23
  %26 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %25, i32 274, i32 15, i32 15, i1 true)
  %27 = fadd float %26, %25
  %28 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %27, i32 273, i32 15, i32 15, i1 true)
  %29 = fadd float %28, %27
  %30 = bitcast float %29 to i32
  %31 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %30, i32 -1, i32 -1, i1 true, i1 false)
  %32 = bitcast i32 %31 to float
  %33 = fadd float %29, %32
  %34 = tail call float @llvm.amdgcn.readlane.f32(float %33, i32 31)
  %35 = shl nuw nsw i32 %8, 2
  %36 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %35
  %37 = insertelement <1 x float> poison, float %34, i64 0
  store <1 x float> %37, ptr addrspace(3) %36, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %38 = shl nuw nsw i32 %5, 2
  %39 = and i32 %38, 12
  %40 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %39
  %41 = load <1 x float>, ptr addrspace(3) %40, align 4
  %42 = extractelement <1 x float> %41, i64 0
  %43 = bitcast float %42 to i32
  %44 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %43, i32 354, i32 15, i32 15, i1 true)
  %45 = bitcast i32 %44 to float
  %46 = fadd float %42, %45
  %47 = bitcast float %46 to i32
  %48 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %47, i32 353, i32 15, i32 15, i1 true)
  %49 = or i32 %8, %9
  %50 = icmp eq i32 %49, 0
  br i1 %50, label %51, label %55
51:
  %52 = bitcast i32 %48 to float
  %53 = fadd float %46, %52
  %54 = insertelement <1 x float> poison, float %53, i64 0
  store <1 x float> %54, ptr addrspace(1) %1, align 4
  br label %55
55:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare <4 x float> @llvm.amdgcn.raw.ptr.buffer.load.v4f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare float @llvm.amdgcn.readlane.f32(float, i32) #7
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
