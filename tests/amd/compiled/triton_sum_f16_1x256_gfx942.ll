; --target gfx942 --block 64 --shared 0 --arg in:f16[1,256] --arg out:f16[1] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 63
  %7 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %8 = shl nuw nsw i32 %6, 3
  %9 = tail call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %7, i32 %8, i32 0, i32 0)
  %10 = bitcast <2 x i32> %9 to <4 x half>
  %11 = shufflevector <4 x half> %10, <4 x half> poison, <2 x i32> <i32 0, i32 1>
  %12 = shufflevector <4 x half> %10, <4 x half> poison, <2 x i32> <i32 2, i32 3>
  %13 = fadd <2 x half> %11, %12
  %14 = extractelement <2 x half> %13, i64 0
  %15 = extractelement <2 x half> %13, i64 1
  %16 = fadd half %14, %15
  %17 = bitcast half %16 to i16
  %18 = sext i16 %17 to i32
  %19 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %18, i32 280, i32 15, i32 15, i1 true)
  %20 = trunc nsw i32 %19 to i16
  %21 = bitcast i16 %20 to half
  %22 = fadd half %16, %21
  %23 = bitcast half %22 to i16
  %24 = sext i16 %23 to i32
  %25 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %24, i32 276, i32 15, i32 15, i1 true)
  %26 = trunc nsw i32 %25 to i16
  %27 = bitcast i16 %26 to half
  %28 = fadd half %22, %27
  %29 = bitcast half %28 to i16
  %30 = sext i16 %29 to i32
  %31 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %30, i32 274, i32 15, i32 15, i1 true)
  %32 = trunc nsw i32 %31 to i16
  %33 = bitcast i16 %32 to half
  %34 = fadd half %28, %33
  %35 = bitcast half %34 to i16
  %36 = sext i16 %35 to i32
  %37 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %36, i32 273, i32 15, i32 15, i1 true)
  %38 = trunc nsw i32 %37 to i16
  %39 = bitcast i16 %38 to half
  %40 = fadd half %34, %39
  %41 = bitcast half %40 to i16
  %42 = sext i16 %41 to i32
  %43 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 %42, i32 %42, i32 322, i32 10, i32 15, i1 true)
  %44 = trunc nsw i32 %43 to i16
  %45 = bitcast i16 %44 to half
  %46 = fadd half %40, %45
  %47 = bitcast half %46 to i16
  %48 = sext i16 %47 to i32
  %49 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %48, i32 323, i32 15, i32 15, i1 true)
  %50 = trunc nsw i32 %49 to i16
  %51 = bitcast i16 %50 to half
  %52 = fadd half %46, %51
  %53 = tail call half @llvm.amdgcn.readlane.f16(half %52, i32 63)
  %54 = icmp eq i32 %6, 0
  br i1 %54, label %55, label %57
55:
  %56 = insertelement <1 x half> poison, half %53, i64 0
  store <1 x half> %56, ptr addrspace(1) %1, align 2
  br label %57
57:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2
declare <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #4
declare half @llvm.amdgcn.readlane.f16(half, i32) #5
attributes #0 = { mustprogress nofree norecurse nounwind willreturn memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #5 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
