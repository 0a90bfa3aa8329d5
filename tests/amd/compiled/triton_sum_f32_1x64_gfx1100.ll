; --target gfx1100 --block 32 --shared 0 --arg in:f32[1,64] --arg out:f32[1] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 31
  %7 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %8 = shl nuw nsw i32 %6, 2
  %9 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %7, i32 %8, i32 0, i32 0)
  %10 = bitcast float %9 to <1 x float>
  %11 = extractelement <1 x float> %10, i64 0
  %12 = or disjoint i32 %8, 128
  %13 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %7, i32 %12, i32 0, i32 0)
  %14 = bitcast float %13 to <1 x float>
  %15 = extractelement <1 x float> %14, i64 0
  %16 = fadd float %11, %15
  %17 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %16, i32 280, i32 15, i32 15, i1 true)
  %18 = fadd float %17, %16
  %19 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %18, i32 276, i32 15, i32 15, i1 true)
  %20 = fadd float %19, %18
  %21 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %20, i32 274, i32 15, i32 15, i1 true)
  %22 = fadd float %21, %20
  %23 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %22, i32 273, i32 15, i32 15, i1 true)
  %24 = fadd float %23, %22
  %25 = bitcast float %24 to i32
  %26 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %25, i32 -1, i32 -1, i1 true, i1 false)
  %27 = bitcast i32 %26 to float
  %28 = fadd float %24, %27
  %29 = tail call float @llvm.amdgcn.readlane.f32(float %28, i32 31)
  %30 = icmp eq i32 %6, 0
  br i1 %30, label %31, label %33
31:
  %32 = insertelement <1 x float> poison, float %29, i64 0
  store <1 x float> %32, ptr addrspace(1) %1, align 4
  br label %33
33:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #4
declare float @llvm.amdgcn.readlane.f32(float, i32) #5
attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,32" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
