; --target gfx942 --block 128 --shared 8 --arg in:i32[1,128] --arg out:i32[1,128] --arg null --arg null --expect out=cumsum(in,axis=1)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = lshr i32 %5, 6
  %7 = and i32 %6, 1
  %8 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %7)
  %9 = and i32 %5, 63
  %10 = shl i32 %8, 6
  %.masked = and i32 %10, 64
  %11 = or disjoint i32 %.masked, %9
  %12 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %13 = shl nuw nsw i32 %11, 2
  %14 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %12, i32 %13, i32 0, i32 0)
  %15 = tail call i32 @llvm.usub.sat.i32(i32 %9, i32 1)
  %16 = shl nuw nsw i32 %15, 2
  %17 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %16, i32 %14)
  %.not = icmp eq i32 %9, 0
  %18 = select i1 %.not, i32 0, i32 %17
  %19 = add i32 %18, %14
  %20 = icmp samesign ult i32 %9, 2
  %21 = shl nuw nsw i32 %9, 2
  %22 = add nsw i32 %21, -8
  %23 = select i1 %20, i32 %21, i32 %22
  %24 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %23, i32 %19)
  %25 = icmp samesign ugt i32 %9, 1
  %26 = select i1 %25, i32 %24, i32 0
  %27 = add i32 %19, %26
  %28 = icmp samesign ult i32 %9, 4
  %29 = add nsw i32 %21, -16
  %30 = select i1 %28, i32 %21, i32 %29
  %31 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %30, i32 %27)
  %32 = icmp samesign ugt i32 %9, 3
  %33 = select i1 %32, i32 %31, i32 0
  %34 = add i32 %27, %33
  %35 = icmp samesign ult i32 %9, 8
  %36 = add nsw i32 %21, -32
  %37 = select i1 %35, i32 %21, i32 %36
  %38 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %37, i32 %34)
  %39 = icmp samesign ugt i32 %9, 7
  %40 = select i1 %39, i32 %38, i32 0
  %41 = add i32 %34, %40
  %42 = icmp samesign ult i32 %9, 16
  %43 = add nsw i32 %21, -64
  %44 = select i1 %42, i32 %21, i32 %43
  %45 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %44, i32 %41)
  %46 = icmp samesign ugt i32 %9, 15
  %47 = select i1 %46, i32 %45, i32 0
  %48 = add i32 %41, %47
  %49 = icmp samesign ult i32 %9, 32
  %50 = add nsw i32 %21, -128
  %51 = select i1 %49, i32 %21, i32 %50
  %52 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %51, i32 %48)
  %53 = icmp samesign ugt i32 %9, 31
  %54 = select i1 %53, i32 %52, i32 0
  %55 = add i32 %48, %54
  %56 = icmp eq i32 %9, 63
  br i1 %56, label %57, label %59
57:
  %58 = getelementptr [4 x i8], ptr addrspace(3) @global_smem, i32 %7
  store i32 %55, ptr addrspace(3) %58, align 4
  br label %59
59:
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %.not1 = icmp eq i32 %7, 0
  %60 = load i32, ptr addrspace(3) @global_smem, align 16
  %61 = select i1 %.not1, i32 0, i32 %60
  %62 = add i32 %61, %55
  %63 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %62, ptr addrspace(8) %63, i32 %13, i32 0, i32 0)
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
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
!2 = !{!"amdgpu-synchronize-as", !"local"}
