; --target gfx942 --block 256 --shared 16 --arg in:f32[4,64] --arg out:f32[4] --arg null --arg null --expect out=max(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 6
  %8 = and i32 %7, 3
  %9 = shl nuw nsw i32 %8, 2
  %10 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %11 = shl nuw nsw i32 %8, 8
  %12 = shl nuw nsw i32 %5, 2
  %13 = and i32 %12, 252
  %14 = or disjoint i32 %11, %13
  %15 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %10, i32 %14, i32 0, i32 0)
  %16 = bitcast float %15 to <1 x float>
  %17 = extractelement <1 x float> %16, i64 0
  %18 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %17, i32 280, i32 15, i32 15, i1 true)
  %19 = tail call float @llvm.maxnum.f32(float %17, float %18)
  %20 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %19, i32 276, i32 15, i32 15, i1 true)
  %21 = tail call float @llvm.maxnum.f32(float %19, float %20)
  %22 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %21, i32 274, i32 15, i32 15, i1 true)
  %23 = tail call float @llvm.maxnum.f32(float %21, float %22)
  %24 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %23, i32 273, i32 15, i32 15, i1 true)
  %25 = tail call float @llvm.maxnum.f32(float %23, float %24)
  %26 = tail call float @llvm.amdgcn.update.dpp.f32(float %25, float %25, i32 322, i32 10, i32 15, i1 true)
  %27 = tail call float @llvm.maxnum.f32(float %25, float %26)
  %28 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %27, i32 323, i32 15, i32 15, i1 true)
  %29 = tail call float @llvm.maxnum.f32(float %27, float %28)
  %30 = tail call float @llvm.amdgcn.readlane.f32(float %29, i32 63)
  %31 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %9
  %32 = insertelement <1 x float> poison, float %30, i64 0
  store <1 x float> %32, ptr addrspace(3) %31, align 4
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %33 = and i32 %12, 12
  %34 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %33
  %35 = load float, ptr addrspace(3) %34, align 4
  %36 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  %37 = and i32 %5, 60
  %38 = or disjoint i32 %8, %37
  %39 = icmp eq i32 %38, 0
  %40 = select i1 %39, i32 %33, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %35, ptr addrspace(8) %36, i32 %40, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare float @llvm.maxnum.f32(float, float) #3
declare void @llvm.amdgcn.s.barrier() #6
declare void @llvm.amdgcn.raw.ptr.buffer.store.f32(float, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
declare float @llvm.amdgcn.readlane.f32(float, i32) #8
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
