; --target gfx1100 --block 32 --shared 0 --arg in:f16[1,256] --arg out:f16[1] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 31
  %7 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %8 = shl nuw nsw i32 %6, 4
  %9 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %7, i32 %8, i32 0, i32 0)
  %10 = bitcast <4 x i32> %9 to <8 x half>
  %11 = shufflevector <8 x half> %10, <8 x half> poison, <2 x i32> <i32 0, i32 1>
  %12 = shufflevector <8 x half> %10, <8 x half> poison, <2 x i32> <i32 2, i32 3>
  %13 = shufflevector <8 x half> %10, <8 x half> poison, <2 x i32> <i32 4, i32 5>
  %14 = shufflevector <8 x half> %10, <8 x half> poison, <2 x i32> <i32 6, i32 7>
  %15 = fadd <2 x half> %11, %12
  %16 = fadd <2 x half> %13, %14
  %17 = fadd <2 x half> %15, %16
  %18 = extractelement <2 x half> %17, i64 0
  %19 = extractelement <2 x half> %17, i64 1
  %20 = fadd half %18, %19
  %21 = bitcast half %20 to i16
  %22 = sext i16 %21 to i32
  %23 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %22, i32 280, i32 15, i32 15, i1 true)
  %24 = trunc nsw i32 %23 to i16
  %25 = bitcast i16 %24 to half
  %26 = fadd half %20, %25
  %27 = bitcast half %26 to i16
  %28 = sext i16 %27 to i32
  %29 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %28, i32 276, i32 15, i32 15, i1 true)
  %30 = trunc nsw i32 %29 to i16
  %31 = bitcast i16 %30 to half
  %32 = fadd half %26, %31
  %33 = bitcast half %32 to i16
  %34 = sext i16 %33 to i32
  %35 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %34, i32 274, i32 15, i32 15, i1 true)
  %36 = trunc nsw i32 %35 to i16
  %37 = bitcast i16 %36 to half
  %38 = fadd half %32, %37
  %39 = bitcast half %38 to i16
  %40 = sext i16 %39 to i32
  %41 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %40, i32 273, i32 15, i32 15, i1 true)
  %42 = trunc nsw i32 %41 to i16
  %43 = bitcast i16 %42 to half
  %44 = fadd half %38, %43
  %45 = bitcast half %44 to i16
  %46 = sext i16 %45 to i32
  %47 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %46, i32 -1, i32 -1, i1 true, i1 false)
  %48 = trunc nsw i32 %47 to i16
  %49 = bitcast i16 %48 to half
  %50 = fadd half %44, %49
  %51 = tail call half @llvm.amdgcn.readlane.f16(half %50, i32 31)
  %52 = icmp eq i32 %6, 0
  br i1 %52, label %53, label %55
53:
  %54 = insertelement <1 x half> poison, half %51, i64 0
  store <1 x half> %54, ptr addrspace(1) %1, align 2
  br label %55
55:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2
declare <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #4
declare half @llvm.amdgcn.readlane.f16(half, i32) #5
attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,32" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
