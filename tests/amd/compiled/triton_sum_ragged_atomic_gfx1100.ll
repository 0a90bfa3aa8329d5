; --target gfx1100 --block 64 --shared 8 --grid 3 --arg in:f32[3,201] --arg out:f32[1]=0 --arg i32=201 --arg null --arg null --expect out=sum(in)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @ragged(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree captures(none) %1, i32 inreg %2, ptr addrspace(1) inreg nofree readnone captures(none) %3, ptr addrspace(1) inreg nofree readnone captures(none) %4) local_unnamed_addr #0 {
  %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %7 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %6)
  %8 = lshr i32 %7, 5
  %9 = and i32 %8, 1
  %10 = and i32 %6, 31
  %11 = shl nuw nsw i32 %9, 5
  %12 = or disjoint i32 %11, %10
  %13 = or disjoint i32 %12, 64
  %14 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %15 = mul i32 %2, %14
  %invariant.op = add i32 %15, %12
  %invariant.op2 = add i32 %15, %13
  %16 = icmp sgt i32 %2, 0
  br i1 %16, label %.lr.ph, label %._crit_edge
.lr.ph:
  %17 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  br label %18
18:
  %19 = phi float [ 0.000000e+00, %.lr.ph ], [ %36, %18 ]
  %20 = phi float [ 0.000000e+00, %.lr.ph ], [ %37, %18 ]
  %21 = phi i32 [ 0, %.lr.ph ], [ %38, %18 ]
  %22 = or disjoint i32 %21, %12
  %23 = or disjoint i32 %21, %13
  %24 = icmp slt i32 %22, %2
  %25 = icmp slt i32 %23, %2
  %.reass = add i32 %21, %invariant.op
  %.reass3 = add i32 %21, %invariant.op2
  %26 = shl i32 %.reass, 2
  %27 = select i1 %24, i32 %26, i32 -2147483648
  %28 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %17, i32 %27, i32 0, i32 0)
  %29 = bitcast float %28 to <1 x float>
  %30 = extractelement <1 x float> %29, i64 0
  %31 = shl i32 %.reass3, 2
  %32 = select i1 %25, i32 %31, i32 -2147483648
  %33 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %17, i32 %32, i32 0, i32 0)
  %34 = bitcast float %33 to <1 x float>
  %35 = extractelement <1 x float> %34, i64 0
  %36 = fadd float %19, %30
  %37 = fadd float %20, %35
  %38 = add i32 %21, 128
  %39 = icmp slt i32 %38, %2
  br i1 %39, label %18, label %._crit_edge.loopexit
._crit_edge.loopexit:
  %40 = fadd float %36, %37
  br label %._crit_edge
._crit_edge:
  %41 = phi float [ 0.000000e+00, %5 ], [ %40, %._crit_edge.loopexit ]
  %42 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %41, i32 280, i32 15, i32 15, i1 true)
  %43 = fadd float %41, %42
  %44 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %43, i32 276, i32 15, i32 15, i1 true)
  %45 = fadd float %43, %44
  %46 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %45, i32 274, i32 15, i32 15, i1 true)
  %47 = fadd float %45, %46
  %48 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %47, i32 273, i32 15, i32 15, i1 true)
  %49 = fadd float %47, %48
  %50 = bitcast float %49 to i32
  %51 = tail call i32 @llvm.amdgcn.permlanex16.i32(i32 poison, i32 %50, i32 -1, i32 -1, i1 true, i1 false)
  %52 = bitcast i32 %51 to float
  %53 = fadd float %49, %52
  %54 = tail call float @llvm.amdgcn.readlane.f32(float %53, i32 31)
  %55 = shl nuw nsw i32 %9, 2
  %56 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %55
  %57 = insertelement <1 x float> poison, float %54, i64 0
  store <1 x float> %57, ptr addrspace(3) %56, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %58 = shl nuw nsw i32 %6, 2
  %59 = and i32 %58, 4
  %60 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %59
  %61 = load <1 x float>, ptr addrspace(3) %60, align 4
  %62 = extractelement <1 x float> %61, i64 0
  %63 = bitcast float %62 to i32
  %64 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %63, i32 353, i32 15, i32 15, i1 true)
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %65 = or i32 %9, %10
  %66 = icmp eq i32 %65, 0
  br i1 %66, label %67, label %71
67:
  %68 = bitcast i32 %64 to float
  %69 = fadd float %62, %68
  %70 = atomicrmw fadd ptr addrspace(1) %1, float %69 syncscope("agent") acq_rel, align 4
  br label %71
71:
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3
declare i32 @llvm.amdgcn.permlanex16.i32(i32, i32, i32, i32, i1 immarg, i1 immarg) #3
declare void @llvm.amdgcn.s.barrier() #4
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #5
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #6
declare float @llvm.amdgcn.readlane.f32(float, i32) #7
attributes #0 = { norecurse nounwind "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #7 = { convergent nocallback nofree nounwind willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
