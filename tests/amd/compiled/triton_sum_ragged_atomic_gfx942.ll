; --target gfx942 --block 128 --shared 8 --grid 3 --arg in:f32[3,201] --arg out:f32[1]=0 --arg i32=201 --arg null --arg null --expect out=sum(in)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @ragged(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree captures(none) %1, i32 inreg %2, ptr addrspace(1) inreg nofree readnone captures(none) %3, ptr addrspace(1) inreg nofree readnone captures(none) %4) local_unnamed_addr #0 {
  %6 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %7 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %6)
  %8 = lshr i32 %7, 6
  %9 = and i32 %8, 1
  %10 = and i32 %6, 63
  %11 = shl nuw nsw i32 %9, 6
  %12 = or disjoint i32 %11, %10
  %13 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %14 = mul i32 %2, %13
  %invariant.op = add i32 %14, %12
  %15 = icmp sgt i32 %2, 0
  br i1 %15, label %.lr.ph, label %._crit_edge
.lr.ph:
  %16 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  br label %17
17:
  %18 = phi float [ 0.000000e+00, %.lr.ph ], [ %27, %17 ]
  %19 = phi i32 [ 0, %.lr.ph ], [ %28, %17 ]
  %20 = or disjoint i32 %19, %12
  %21 = icmp slt i32 %20, %2
  %.reass = add i32 %19, %invariant.op
  %22 = shl i32 %.reass, 2
  %23 = select i1 %21, i32 %22, i32 -2147483648
  %24 = tail call float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) %16, i32 %23, i32 0, i32 0)
  %25 = bitcast float %24 to <1 x float>
  %26 = extractelement <1 x float> %25, i64 0
  %27 = fadd float %18, %26
  %28 = add i32 %19, 128
  %29 = icmp slt i32 %28, %2
  br i1 %29, label %17, label %._crit_edge
._crit_edge:
  %.lcssa = phi float [ 0.000000e+00, %5 ], [ %27, %17 ]
  %30 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %.lcssa, i32 280, i32 15, i32 15, i1 true)
  %31 = fadd float %.lcssa, %30
  %32 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %31, i32 276, i32 15, i32 15, i1 true)
  %33 = fadd float %31, %32
  %34 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %33, i32 274, i32 15, i32 15, i1 true)
  %35 = fadd float %33, %34
  %36 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %35, i32 273, i32 15, i32 15, i1 true)
  %37 = fadd float %35, %36
  %38 = tail call float @llvm.amdgcn.update.dpp.f32(float %37, float %37, i32 322, i32 10, i32 15, i1 true)
  %39 = fadd float %37, %38
  %40 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %39, i32 323, i32 15, i32 15, i1 true)
  %41 = fadd float %39, %40
  %42 = tail call float @llvm.amdgcn.readlane.f32(float %41, i32 63)
  %43 = shl nuw nsw i32 %9, 2
  %44 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %43
  %45 = insertelement <1 x float> poison, float %42, i64 0
  store <1 x float> %45, ptr addrspace(3) %44, align 4
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %46 = shl nuw nsw i32 %6, 2
  %47 = and i32 %46, 4
  %48 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %47
  %49 = load <1 x float>, ptr addrspace(3) %48, align 4
  %50 = extractelement <1 x float> %49, i64 0
  %51 = bitcast float %50 to i32
  %52 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %51, i32 177, i32 15, i32 15, i1 true)
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %53 = or i32 %9, %10
  %54 = icmp eq i32 %53, 0
  br i1 %54, label %55, label %59
55:
  %56 = bitcast i32 %52 to float
  %57 = fadd float %50, %56
  %58 = atomicrmw fadd ptr addrspace(1) %1, float %57 syncscope("agent") acq_rel, align 4
  br label %59
59:
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1
declare float @llvm.amdgcn.update.dpp.f32(float, float, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3
declare void @llvm.amdgcn.s.barrier() #4
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #5
declare float @llvm.amdgcn.raw.ptr.buffer.load.f32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #6
declare float @llvm.amdgcn.readlane.f32(float, i32) #7
attributes #0 = { norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
!2 = !{!"amdgpu-synchronize-as", !"local"}
