; --target gfx1100 --block 64 --shared 16 --arg in:i32[1,128] --arg out:i32[1,128] --arg null --arg null --expect out=cumsum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu11.00-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = lshr i32 %5, 5
  %7 = and i32 %6, 1
  %8 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %7)
  %9 = and i32 %5, 31
  %10 = shl i32 %8, 5
  %.masked = and i32 %10, 32
  %11 = or disjoint i32 %.masked, %9
  %12 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %13 = shl nuw nsw i32 %11, 2
  %14 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %12, i32 %13, i32 0, i32 0)
  %15 = or disjoint i32 %13, 256
  %16 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %12, i32 %15, i32 0, i32 0)
  %17 = tail call i32 @llvm.usub.sat.i32(i32 %9, i32 1)
  %18 = shl nuw nsw i32 %17, 2
  %19 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %18, i32 %14)
  %.not = icmp eq i32 %9, 0
  %20 = select i1 %.not, i32 0, i32 %19
  %21 = add i32 %20, %14
  %22 = icmp samesign ult i32 %9, 2
  %23 = shl nuw nsw i32 %9, 2
  %24 = add nsw i32 %23, -8
  %25 = select i1 %22, i32 %23, i32 %24
  %26 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %25, i32 %21)
  %27 = icmp samesign ugt i32 %9, 1
  %28 = select i1 %27, i32 %26, i32 0
  %29 = add i32 %21, %28
  %30 = icmp samesign ult i32 %9, 4
  %31 = add nsw i32 %23, -16
  %32 = select i1 %30, i32 %23, i32 %31
  %33 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %32, i32 %29)
  %34 = icmp samesign ugt i32 %9, 3
  %35 = select i1 %34, i32 %33, i32 0
  %36 = add i32 %29, %35
  %37 = icmp samesign ult i32 %9, 8
  %38 = add nsw i32 %23, -32
  %39 = select i1 %37, i32 %23, i32 %38
  %40 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %39, i32 %36)
  %41 = icmp samesign ugt i32 %9, 7
  %42 = select i1 %41, i32 %40, i32 0
  %43 = add i32 %36, %42
  %44 = icmp samesign ult i32 %9, 16
  %45 = add nsw i32 %23, -64
  %46 = select i1 %44, i32 %23, i32 %45
  %47 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %46, i32 %43)
  %48 = icmp samesign ugt i32 %9, 15
  %49 = select i1 %48, i32 %47, i32 0
  %50 = add i32 %43, %49
  %51 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %18, i32 %16)
  %52 = select i1 %.not, i32 0, i32 %51
  %53 = add i32 %52, %16
  %54 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %25, i32 %53)
  %55 = select i1 %27, i32 %54, i32 0
  %56 = add i32 %53, %55
  %57 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %32, i32 %56)
  %58 = select i1 %34, i32 %57, i32 0
  %59 = add i32 %56, %58
  %60 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %39, i32 %59)
  %61 = select i1 %41, i32 %60, i32 0
  %62 = add i32 %59, %61
  %63 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %46, i32 %62)
  %64 = select i1 %48, i32 %63, i32 0
  %65 = add i32 %62, %64
  %66 = icmp eq i32 %9, 31
  br i1 %66, label %67, label %.critedge
67:
  %68 = getelementptr [4 x i8], ptr addrspace(3) @global_smem, i32 %7
  %69 = getelementptr i8, ptr addrspace(3) %68, i32 8
  store i32 %50, ptr addrspace(3) %68, align 4
  store i32 %65, ptr addrspace(3) %69, align 4
  br label %.critedge
.critedge:
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %.not1 = icmp eq i32 %7, 0
  %70 = load i32, ptr addrspace(3) @global_smem, align 16
  %71 = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 4), align 4
  %72 = add i32 %71, %70
  %73 = select i1 %.not1, i32 0, i32 %70
  %74 = add i32 %73, %50
  %75 = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8), align 8
  %76 = select i1 %.not1, i32 0, i32 %75
  %77 = add i32 %72, %65
  %78 = add i32 %77, %76
  %79 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %74, ptr addrspace(8) %79, i32 %13, i32 0, i32 0)
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %78, ptr addrspace(8) %79, i32 %15, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #5
declare void @llvm.amdgcn.s.barrier() #6
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
declare i32 @llvm.usub.sat.i32(i32, i32) #8
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,64" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent mustprogress nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #5 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #6 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #7 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: write) }
attributes #8 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
!llvm.module.flags = !{!0, !1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
