; --target gfx1100 --block 64 --shared 64 --arg in:i64[8,32] --arg out:i64[8] --arg null --arg null --expect out=sum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 5
  %8 = and i32 %7, 1
  %9 = and i32 %5, 31
  %10 = shl nuw nsw i32 %8, 5
  %11 = or disjoint i32 %10, %9
  %12 = and i32 %11, 48
  %13 = shl nuw nsw i32 %5, 1
  %14 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %15 = shl nuw nsw i32 %11, 4
  %16 = and i32 %15, 768
  %17 = shl nuw nsw i32 %5, 4
  %18 = and i32 %17, 240
  %19 = or disjoint i32 %16, %18
  %20 = tail call <2 x i64> @llvm.amdgcn.raw.ptr.buffer.load.v2i64(ptr addrspace(8) %14, i32 %19, i32 0, i32 0)
  %21 = extractelement <2 x i64> %20, i64 0
  %22 = extractelement <2 x i64> %20, i64 1
  %23 = or disjoint i32 %19, 1024
  %24 = tail call <2 x i64> @llvm.amdgcn.raw.ptr.buffer.load.v2i64(ptr addrspace(8) %14, i32 %23, i32 0, i32 0)
  %25 = extractelement <2 x i64> %24, i64 0
  %26 = extractelement <2 x i64> %24, i64 1
  %27 = add i64 %21, %22
  %28 = add i64 %25, %26
  %extelt.offset = lshr i64 %27, 32
  %29 = trunc nuw i64 %extelt.offset to i32
  %30 = trunc i64 %27 to i32
  %31 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %30, i32 360, i32 15, i32 15, i1 true)
  %32 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %29, i32 360, i32 15, i32 15, i1 true)
  %33 = insertelement <2 x i32> poison, i32 %31, i64 0
  %34 = insertelement <2 x i32> %33, i32 %32, i64 1
  %35 = bitcast <2 x i32> %34 to i64
  %36 = add i64 %27, %35
  %extelt.offset1 = lshr i64 %36, 32
  %37 = trunc nuw i64 %extelt.offset1 to i32
  %38 = trunc i64 %36 to i32
  %39 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %38, i32 356, i32 15, i32 15, i1 true)
  %40 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %37, i32 356, i32 15, i32 15, i1 true)
  %41 = insertelement <2 x i32> poison, i32 %39, i64 0
  %42 = insertelement <2 x i32> %41, i32 %40, i64 1
  %43 = bitcast <2 x i32> %42 to i64
  %44 = add i64 %36, %43
  %extelt.offset2 = lshr i64 %44, 32
  %45 = trunc nuw i64 %extelt.offset2 to i32
  %46 = trunc i64 %44 to i32
  %47 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %46, i32 354, i32 15, i32 15, i1 true)
  %48 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %45, i32 354, i32 15, i32 15, i1 true)
  %49 = insertelement <2 x i32> poison, i32 %47, i64 0
  %50 = insertelement <2 x i32> %49, i32 %48, i64 1
  %51 = bitcast <2 x i32> %50 to i64
  %52 = add i64 %44, %51
  %extelt.offset3 = lshr i64 %52, 32
  %53 = trunc nuw i64 %extelt.offset3 to i32
  %54 = trunc i64 %52 to i32
  %55 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %54, i32 353, i32 15, i32 15, i1 true)
  %56 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %53, i32 353, i32 15, i32 15, i1 true)
  %57 = insertelement <2 x i32> poison, i32 %55, i64 0
  %58 = insertelement <2 x i32> %57, i32 %56, i64 1
  %59 = bitcast <2 x i32> %58 to i64
  %60 = add i64 %52, %59
  %extelt.offset4 = lshr i64 %28, 32
  %61 = trunc nuw i64 %extelt.offset4 to i32
  %62 = trunc i64 %28 to i32
  %63 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %62, i32 360, i32 15, i32 15, i1 true)
  %64 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %61, i32 360, i32 15, i32 15, i1 true)
  %65 = insertelement <2 x i32> poison, i32 %63, i64 0
  %66 = insertelement <2 x i32> %65, i32 %64, i64 1
  %67 = bitcast <2 x i32> %66 to i64
  %68 = add i64 %28, %67
  %extelt.offset5 = lshr i64 %68, 32
  %69 = trunc nuw i64 %extelt.offset5 to i32
  %70 = trunc i64 %68 to i32
  %71 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %70, i32 356, i32 15, i32 15, i1 true)
  %72 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %69, i32 356, i32 15, i32 15, i1 true)
  %73 = insertelement <2 x i32> poison, i32 %71, i64 0
  %74 = insertelement <2 x i32> %73, i32 %72, i64 1
  %75 = bitcast <2 x i32> %74 to i64
  %76 = add i64 %68, %75
  %extelt.offset6 = lshr i64 %76, 32
  %77 = trunc nuw i64 %extelt.offset6 to i32
  %78 = trunc i64 %76 to i32
  %79 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %78, i32 354, i32 15, i32 15, i1 true)
  %80 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %77, i32 354, i32 15, i32 15, i1 true)
  %81 = insertelement <2 x i32> poison, i32 %79, i64 0
  %82 = insertelement <2 x i32> %81, i32 %80, i64 1
  %83 = bitcast <2 x i32> %82 to i64
  %84 = add i64 %76, %83
  %extelt.offset7 = lshr i64 %84, 32
  %85 = trunc nuw i64 %extelt.offset7 to i32
  %86 = trunc i64 %84 to i32
  %87 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %86, i32 353, i32 15, i32 15, i1 true)
  %88 = tail call i32 @llvm.amdgcn.update.dpp.i32(i32 poison, i32 %85, i32 353, i32 15, i32 15, i1 true)
  %89 = insertelement <2 x i32> poison, i32 %87, i64 0
  %90 = insertelement <2 x i32> %89, i32 %88, i64 1
  %91 = bitcast <2 x i32> %90 to i64
  %92 = add i64 %84, %91
  %93 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %12
  %94 = insertelement <2 x i64> poison, i64 %60, i64 0
  %95 = insertelement <2 x i64> %94, i64 %92, i64 1
  store <2 x i64> %95, ptr addrspace(3) %93, align 16
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %96 = and i32 %17, 48
  %97 = and i32 %13, 8
  %98 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %96
  %99 = getelementptr inbounds nuw i8, ptr addrspace(3) %98, i32 %97
  %100 = load i64, ptr addrspace(3) %99, align 8
  %101 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %102 = and i32 %5, 24
  %103 = or disjoint i32 %8, %102
  %104 = icmp eq i32 %103, 0
  %105 = shl nuw nsw i32 %5, 3
  %106 = and i32 %105, 56
  %107 = select i1 %104, i32 %106, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i64(i64 %100, ptr addrspace(8) %101, i32 %107, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare <2 x i64> @llvm.amdgcn.raw.ptr.buffer.load.v2i64(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5
declare void @llvm.amdgcn.s.barrier() #6
declare void @llvm.amdgcn.raw.ptr.buffer.store.i64(i64, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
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
