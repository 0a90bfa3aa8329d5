; --target gfx1100 --block 64 --shared 8 --arg in:bf16[1,128] --arg out:bf16[1] --arg null --arg null --expect out=max(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 1
  %9 = and i32 %5, 31
  %10 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %11 = shl nuw nsw i32 %8, 6
  %12 = shl nuw nsw i32 %9, 1
  %13 = or disjoint i32 %11, %12
  %14 = tail call i16 @llvm.amdgcn.raw.ptr.buffer.load.i16(ptr addrspace(8) %10, i32 %13, i32 0, i32 0)
  %15 = or disjoint i32 %13, 128
  %16 = tail call i16 @llvm.amdgcn.raw.ptr.buffer.load.i16(ptr addrspace(8) %10, i32 %15, i32 0, i32 0)
  %17 = zext i16 %14 to i32
  %18 = shl nuw i32 %17, 16
  %19 = bitcast i32 %18 to float
  %20 = zext i16 %16 to i32
  %21 = shl nuw i32 %20, 16
  %22 = bitcast i32 %21 to float
  %23 = tail call float @llvm.maxnum.f32(float %19, float %22)
  %24 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %23, i32 280, i32 15, i32 15, i1 true)
  %25 = tail call float @llvm.maxnum.f32(float %23, float %24)
  %26 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %25, i32 276, i32 15, i32 15, i1 true)
  %27 = tail call float @llvm.maxnum.f32(float %25, float %26)
  %28 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %27, i32 274, i32 15, i32 15, i1 true)
  %29 = tail call float @llvm.maxnum.f32(float %27, float %28)
  %30 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %29, i32 273, i32 15, i32 15, i1 true)
  %31 = tail call float @llvm.maxnum.f32(float %29, float %30)
  %32 = bitcast float %31 to i32
  %33 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %32, i32 -1, i32 -1, i1 true, i1 false)
  %34 = bitcast i32 %33 to float
  %35 = tail call float @llvm.maxnum.f32(float %31, float %34)
  %36 = tail call float @llvm.amdgcn.readlane.f32(float %35, i32 31)
  %37 = shl nuw nsw i32 %8, 2
  %38 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %37
  %39 = insertelement <1 x float> poison, float %36, i64 0
  store <1 x float> %39, ptr addrspace(3) %38, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %40 = shl nuw nsw i32 %5, 2
  %41 = and i32 %40, 4
  %42 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %41
  %43 = load <1 x float>, ptr addrspace(3) %42, align 4
  %44 = extractelement <1 x float> %43, i64 0
  %45 = bitcast float %44 to i32
  %46 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %45, i32 353, i32 15, i32 15, i1 true)
  %47 = or i32 %8, %9
  %48 = icmp eq i32 %47, 0
  br i1 %48, label %49, label %63
49:
  %50 = bitcast i32 %46 to float
  %51 = tail call float @llvm.maxnum.f32(float %44, float %50)
  %52 = fcmp uno float %51, 0.000000e+00
  %53 = bitcast float %51 to i32
  %54 = lshr i32 %53, 16
  %55 = and i32 %54, 1
  %56 = add i32 %53, 32767
  %57 = add i32 %56, %55
  %58 = lshr i32 %57, 16
  %59 = trunc nuw i32 %58 to i16
  %60 = bitcast i16 %59 to bfloat
  %61 = select i1 %52, bfloat +nan(0x3F), bfloat %60
  %62 = insertelement <1 x bfloat> poison, bfloat %61, i64 0
  store <1 x bfloat> %62, ptr addrspace(1) %1, align 2
  br label %63
63:
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare i16 @llvm.amdgcn.raw.ptr.buffer.load.i16(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare float @llvm.maxnum.f32(float, float) #3
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare float @llvm.amdgcn.readlane.f32(float, i32) #7
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
