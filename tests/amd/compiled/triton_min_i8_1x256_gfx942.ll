; --target gfx942 --block 64 --shared 0 --arg in:i8[1,256] --arg out:i8[1] --arg null --arg null --expect out=min(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 63
  %7 = shl nuw nsw i32 %6, 2
  %8 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %9 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %8, i32 %7, i32 0, i32 0)
  %10 = bitcast i32 %9 to <4 x i8>
  %11 = extractelement <4 x i8> %10, i64 0
  %12 = extractelement <4 x i8> %10, i64 1
  %13 = extractelement <4 x i8> %10, i64 2
  %14 = extractelement <4 x i8> %10, i64 3
  %15 = tail call i8 @llvm.smin.i8(i8 %11, i8 %12)
  %16 = tail call i8 @llvm.smin.i8(i8 %13, i8 %14)
  %17 = tail call i8 @llvm.smin.i8(i8 %15, i8 %16)
  %18 = sext i8 %17 to i32
  %19 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %18, i32 280, i32 15, i32 15, i1 true)
  %20 = tail call i32 @llvm.smin.i32(i32 %18, i32 %19)
  %21 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %20, i32 276, i32 15, i32 15, i1 true)
  %22 = tail call i32 @llvm.smin.i32(i32 %20, i32 %21)
  %23 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %22, i32 274, i32 15, i32 15, i1 true)
  %24 = tail call i32 @llvm.smin.i32(i32 %22, i32 %23)
  %25 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %24, i32 273, i32 15, i32 15, i1 true)
  %26 = tail call i32 @llvm.smin.i32(i32 %24, i32 %25)
  %27 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %26, i32 %26, i32 322, i32 10, i32 15, i1 true)
  %28 = tail call i32 @llvm.smin.i32(i32 %26, i32 %27)
  %29 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %28, i32 323, i32 15, i32 15, i1 true)
  %30 = tail call i32 @llvm.smin.i32(i32 %28, i32 %29)
  %31 = tail call i32 @llvm.amdgcn.readlane.i32(i32 %30, i32 63)
  %32 = icmp eq i32 %6, 0
  br i1 %32, label %33, label %36
33:
  %34 = trunc i32 %31 to i8
  %35 = insertelement <1 x i8> poison, i8 %34, i64 0
  store <1 x i8> %35, ptr addrspace(1) %1, align 1
  br label %36
36:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3
declare i32 @llvm.smin.i32(i32, i32) #2
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4
declare i32 @llvm.amdgcn.readlane.i32(i32, i32) #4
declare i8 @llvm.smin.i8(i8, i8) #5
attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
