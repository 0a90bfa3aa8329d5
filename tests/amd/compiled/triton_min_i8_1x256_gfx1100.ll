; --target gfx1100 --block 32 --shared 0 --arg in:i8[1,256] --arg out:i8[1] --arg null --arg null --expect out=min(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 31
  %7 = shl nuw nsw i32 %6, 3
  %8 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %9 = tail call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %8, i32 %7, i32 0, i32 0)
  %10 = bitcast <2 x i32> %9 to <8 x i8>
  %11 = extractelement <8 x i8> %10, i64 0
  %12 = extractelement <8 x i8> %10, i64 1
  %13 = extractelement <8 x i8> %10, i64 2
  %14 = extractelement <8 x i8> %10, i64 3
  %15 = extractelement <8 x i8> %10, i64 4
  %16 = extractelement <8 x i8> %10, i64 5
  %17 = extractelement <8 x i8> %10, i64 6
  %18 = extractelement <8 x i8> %10, i64 7
  %19 = tail call i8 @llvm.smin.i8(i8 %11, i8 %12)
  %20 = tail call i8 @llvm.smin.i8(i8 %13, i8 %14)
  %21 = tail call i8 @llvm.smin.i8(i8 %15, i8 %16)
  %22 = tail call i8 @llvm.smin.i8(i8 %17, i8 %18)
  %23 = tail call i8 @llvm.smin.i8(i8 %19, i8 %20)
  %24 = tail call i8 @llvm.smin.i8(i8 %21, i8 %22)
  %25 = tail call i8 @llvm.smin.i8(i8 %23, i8 %24)
  %26 = sext i8 %25 to i32
  %27 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %26, i32 280, i32 15, i32 15, i1 true)
  %28 = tail call i32 @llvm.smin.i32(i32 %26, i32 %27)
  %29 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %28, i32 276, i32 15, i32 15, i1 true)
  %30 = tail call i32 @llvm.smin.i32(i32 %28, i32 %29)
  %31 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %30, i32 274, i32 15, i32 15, i1 true)
  %32 = tail call i32 @llvm.smin.i32(i32 %30, i32 %31)
  %33 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %32, i32 273, i32 15, i32 15, i1 true)
  %34 = tail call i32 @llvm.smin.i32(i32 %32, i32 %33)
  %35 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %34, i32 -1, i32 -1, i1 true, i1 false)
  %36 = tail call i32 @llvm.smin.i32(i32 %34, i32 %35)
  %37 = tail call i32 @llvm.amdgcn.readlane.i32(i32 %36, i32 31)
  %38 = icmp eq i32 %6, 0
  br i1 %38, label %39, label %42
39:
  %40 = trunc i32 %37 to i8
  %41 = insertelement <1 x i8> poison, i8 %40, i64 0
  store <1 x i8> %41, ptr addrspace(1) %1, align 1
  br label %42
42:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2
declare <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3
declare i32 @llvm.smin.i32(i32, i32) #2
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #4
declare i32 @llvm.amdgcn.readlane.i32(i32, i32) #4
declare i8 @llvm.smin.i8(i8, i8) #5
attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,32" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
