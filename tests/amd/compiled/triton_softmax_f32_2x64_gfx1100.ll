; --target gfx1100 --block 64 --shared 0 --arg in:f32[2,64] --arg out:f32[2,64] --arg null --arg null --expect out=softmax(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
declare float @llvm.exp2.f32(float) #0
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #1 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = shl nuw nsw i32 %5, 3
  %8 = and i32 %7, 248
  %9 = shl i32 %6, 3
  %10 = and i32 %9, 256
  %11 = or disjoint i32 %10, %8
  %12 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %13 = tail call <2 x float> @llvm.amdgcn.raw.ptr.buffer.load.v2f32(ptr addrspace(8) %12, i32 %11, i32 0, i32 0)
  %14 = extractelement <2 x float> %13, i64 0
  %15 = extractelement <2 x float> %13, i64 1
  %16 = tail call float @llvm.maxnum.f32(float %14, float %15)
  %17 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %16, i32 280, i32 15, i32 15, i1 true)
  %18 = tail call float @llvm.maxnum.f32(float %16, float %17)
  %19 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %18, i32 276, i32 15, i32 15, i1 true)
  %20 = tail call float @llvm.maxnum.f32(float %18, float %19)
  %21 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %20, i32 274, i32 15, i32 15, i1 true)
  %22 = tail call float @llvm.maxnum.f32(float %20, float %21)
  %23 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %22, i32 273, i32 15, i32 15, i1 true)
  %24 = tail call float @llvm.maxnum.f32(float %22, float %23)
  %25 = bitcast float %24 to i32
  %26 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %25, i32 -1, i32 -1, i1 true, i1 false)
  %27 = bitcast i32 %26 to float
  %28 = tail call float @llvm.maxnum.f32(float %24, float %27)
  %29 = tail call float @llvm.amdgcn.readlane.f32(float %28, i32 31)
  %30 = fsub float %14, %29
  %31 = fsub float %15, %29
  %32 = fmul float %30, f0x3FB8AA3B
  %33 = tail call float @llvm.exp2.f32(float %32)
  %34 = fmul float %31, f0x3FB8AA3B
  %35 = tail call float @llvm.exp2.f32(float %34)
  %36 = fadd float %33, %35
  %37 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %36, i32 280, i32 15, i32 15, i1 true)
  %38 = fadd float %37, %36
  %39 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %38, i32 276, i32 15, i32 15, i1 true)
  %40 = fadd float %39, %38
  %41 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %40, i32 274, i32 15, i32 15, i1 true)
  %42 = fadd float %41, %40
  %43 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %42, i32 273, i32 15, i32 15, i1 true)
  %44 = fadd float %43, %42
  %45 = bitcast float %44 to i32
  %46 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %45, i32 -1, i32 -1, i1 true, i1 false)
  %47 = bitcast i32 %46 to float
  %48 = fadd float %44, %47
  %49 = tail call float @llvm.amdgcn.readlane.f32(float %48, i32 31)
  %50 = fdiv float %33, %49
  %51 = fdiv float %35, %49
  %52 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %53 = insertelement <2 x float> poison, float %50, i64 0
  %54 = insertelement <2 x float> %53, float %51, i64 1
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.v2f32(<2 x float> %54, ptr addrspace(8) %52, i32 %11, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #3
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #0
declare <2 x float> @llvm.amdgcn.raw.ptr.buffer.load.v2f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare float @llvm.maxnum.f32(float, float) #0
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #5
declare void @llvm.amdgcn.raw.ptr.buffer.store.v2f32(<2 x float>, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #6
declare float @llvm.amdgcn.readlane.f32(float, i32) #7
attributes #0 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #1 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #7 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
