; --target gfx942 --block 128 --shared 64 --arg in:i64[8,32] --arg out:i64[8] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 6
  %8 = and i32 %7, 1
  %9 = and i32 %5, 63
  %10 = shl nuw nsw i32 %8, 6
  %11 = or disjoint i32 %10, %9
  %12 = shl nuw nsw i32 %5, 4
  %13 = and i32 %12, 240
  %14 = shl nuw nsw i32 %11, 4
  %15 = and i32 %14, 1792
  %16 = or disjoint i32 %15, %13
  %17 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %18 = tail call <2 x i64> @llvm.amdgcn.raw.ptr.buffer.load.v2i64(ptr addrspace(8) %17, i32 %16, i32 0, i32 0)
  %19 = extractelement <2 x i64> %18, i64 0
  %20 = extractelement <2 x i64> %18, i64 1
  %21 = add i64 %19, %20
  %extelt.offset = lshr i64 %21, 32
  %22 = trunc nuw i64 %extelt.offset to i32
  %23 = trunc i64 %21 to i32
  %24 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %23, i32 296, i32 15, i32 15, i1 true)
  %25 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %22, i32 296, i32 15, i32 15, i1 true)
  %26 = insertelement <2 x i32> poison, i32 %24, i64 0
  %27 = insertelement <2 x i32> %26, i32 %25, i64 1
  %28 = bitcast <2 x i32> %27 to i64
  %29 = add i64 %21, %28
  %extelt.offset1 = lshr i64 %29, 32
  %30 = trunc nuw i64 %extelt.offset1 to i32
  %31 = trunc i64 %29 to i32
  %32 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %31, i32 321, i32 15, i32 15, i1 true)
  %33 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %32, i32 27, i32 15, i32 15, i1 true)
  %34 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %30, i32 321, i32 15, i32 15, i1 true)
  %35 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %34, i32 27, i32 15, i32 15, i1 true)
  %36 = insertelement <2 x i32> poison, i32 %33, i64 0
  %37 = insertelement <2 x i32> %36, i32 %35, i64 1
  %38 = bitcast <2 x i32> %37 to i64
  %39 = add i64 %29, %38
  %extelt.offset2 = lshr i64 %39, 32
  %40 = trunc nuw i64 %extelt.offset2 to i32
  %41 = trunc i64 %39 to i32
  %42 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %41, i32 78, i32 15, i32 15, i1 true)
  %43 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %40, i32 78, i32 15, i32 15, i1 true)
  %44 = insertelement <2 x i32> poison, i32 %42, i64 0
  %45 = insertelement <2 x i32> %44, i32 %43, i64 1
  %46 = bitcast <2 x i32> %45 to i64
  %47 = add i64 %39, %46
  %extelt.offset3 = lshr i64 %47, 32
  %48 = trunc nuw i64 %extelt.offset3 to i32
  %49 = trunc i64 %47 to i32
  %50 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %49, i32 177, i32 15, i32 15, i1 true)
  %51 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %48, i32 177, i32 15, i32 15, i1 true)
  %52 = insertelement <2 x i32> poison, i32 %50, i64 0
  %53 = insertelement <2 x i32> %52, i32 %51, i64 1
  %54 = bitcast <2 x i32> %53 to i64
  %55 = add i64 %47, %54
  %56 = lshr i32 %11, 1
  %57 = and i32 %56, 56
  %58 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %57
  %59 = insertelement <1 x i64> poison, i64 %55, i64 0
  store <1 x i64> %59, ptr addrspace(3) %58, align 8
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %60 = shl nuw nsw i32 %5, 3
  %61 = and i32 %60, 56
  %62 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %61
  %63 = load i64, ptr addrspace(3) %62, align 8
  %64 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  %65 = and i32 %5, 56
  %66 = or disjoint i32 %8, %65
  %67 = icmp eq i32 %66, 0
  %68 = select i1 %67, i32 %61, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i64(i64 %63, ptr addrspace(8) %64, i32 %68, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare <2 x i64> @llvm.amdgcn.raw.ptr.buffer.load.v2i64(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare void @llvm.amdgcn.raw.ptr.buffer.store.i64(i64, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
!2 = !{!"amdgpu-synchronize-as", !"local"}
