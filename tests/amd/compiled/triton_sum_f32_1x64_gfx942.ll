; --target gfx942 --block 64 --shared 0 --arg in:f32[1,64] --arg out:f32[1] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 63
  %7 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %8 = shl nuw nsw i32 %6, 2
  %9 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %7, i32 %8, i32 0, i32 0)
  %10 = bitcast float %9 to <1 x float>
  %11 = extractelement <1 x float> %10, i64 0
  %12 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %11, i32 280, i32 15, i32 15, i1 true)
  %13 = fadd float %12, %11
  %14 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %13, i32 276, i32 15, i32 15, i1 true)
  %15 = fadd float %14, %13
  %16 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %15, i32 274, i32 15, i32 15, i1 true)
  %17 = fadd float %16, %15
  %18 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %17, i32 273, i32 15, i32 15, i1 true)
  %19 = fadd float %18, %17
  %20 = tail call float @llvm.amdgcn.update.dpp.f32(float %19, float %19, i32 322, i32 10, i32 15, i1 true)
  %21 = fadd float %20, %19
  %22 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %21, i32 323, i32 15, i32 15, i1 true)
  %23 = fadd float %22, %21
  %24 = tail call float @llvm.amdgcn.readlane.f32(float %23, i32 63)
  %25 = icmp eq i32 %6, 0
  br i1 %25, label %26, label %28
26:
  %27 = insertelement <1 x float> poison, float %24, i64 0
  store <1 x float> %27, ptr addrspace(1) %1, align 4
  br label %28
28:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4
declare float @llvm.amdgcn.readlane.f32(float, i32) #5
attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
