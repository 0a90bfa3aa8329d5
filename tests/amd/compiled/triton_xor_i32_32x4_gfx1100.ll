; --target gfx1100 --block 64 --shared 32 --arg in:i32[32,4] --arg out:i32[4] --arg null --arg null --expect out=xor(in,axis=0)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 1
  %9 = and i32 %5, 28
  %10 = shl nuw nsw i32 %8, 5
  %11 = or disjoint i32 %10, %9
  %12 = and i32 %5, 3
  %13 = or disjoint i32 %11, %12
  %14 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %15 = shl nuw nsw i32 %13, 2
  %16 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %14, i32 %15, i32 0, i32 0)
  %17 = or disjoint i32 %15, 256
  %18 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %14, i32 %17, i32 0, i32 0)
  %19 = xor i32 %18, %16
  %20 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %19, i32 1985229328, i32 -19088744, i1 true, i1 false)
  %21 = xor i32 %19, %20
  %22 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %21, i32 360, i32 15, i32 15, i1 true)
  %23 = xor i32 %21, %22
  %24 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %23, i32 356, i32 15, i32 15, i1 true)
  %25 = xor i32 %23, %24
  %26 = shl nuw nsw i32 %12, 3
  %27 = shl nuw nsw i32 %8, 2
  %28 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %26
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %28, i32 %27
  %30 = insertelement <1 x i32> poison, i32 %25, i64 0
  store <1 x i32> %30, ptr addrspace(3) %29, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %31 = and i32 %5, 4
  %32 = getelementptr inbounds nuw i8, ptr addrspace(3) %28, i32 %31
  %33 = load <1 x i32>, ptr addrspace(3) %32, align 4
  %34 = extractelement <1 x i32> %33, i64 0
  %35 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %34, i32 356, i32 15, i32 15, i1 true)
  %36 = xor i32 %34, %35
  %37 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %38 = or disjoint i32 %8, %9
  %39 = icmp eq i32 %38, 0
  %40 = shl nuw nsw i32 %12, 2
  %41 = select i1 %39, i32 %40, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %36, ptr addrspace(8) %37, i32 %41, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #5
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
