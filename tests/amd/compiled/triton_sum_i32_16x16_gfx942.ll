; --target gfx942 --block 256 --shared 256 --arg in:i32[16,16] --arg out:i32[16] --arg null --arg null --expect out=sum(in,axis=0)
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgpu9.42-amd-amdhsa"
@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @tile(ptr addrspace(1) inreg nofree readonly captures(none) %0, ptr addrspace(1) inreg nofree writeonly captures(none) %1, ptr addrspace(1) inreg nofree readnone captures(none) %2, ptr addrspace(1) inreg nofree readnone captures(none) %3) local_unnamed_addr #0 {
  %5 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %6 = tail call i32 @llvm.amdgcn.readfirstlane.i32(i32 %5)
  %7 = lshr i32 %6, 6
  %8 = and i32 %7, 3
  %9 = shl nuw nsw i32 %8, 6
  %10 = and i32 %5, 15
  %.masked = and i32 %5, 48
  %11 = or disjoint i32 %.masked, %9
  %12 = or disjoint i32 %11, %10
  %13 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744)
  %14 = shl nuw nsw i32 %12, 2
  %15 = tail call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %13, i32 %14, i32 0, i32 0)
  %16 = shl nuw nsw i32 %5, 2
  %17 = and i32 %16, 252
  %18 = xor i32 %17, 128
  %19 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %18, i32 %15)
  %20 = add i32 %19, %15
  %21 = xor i32 %17, 64
  %22 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %21, i32 %20)
  %23 = add i32 %20, %22
  %24 = shl nuw nsw i32 %10, 3
  %25 = shl nuw nsw i32 %7, 2
  %26 = and i32 %25, 4
  %27 = and i32 %9, 128
  %28 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %26
  %29 = getelementptr inbounds nuw i8, ptr addrspace(3) %28, i32 %27
  %30 = getelementptr inbounds nuw i8, ptr addrspace(3) %29, i32 %24
  %31 = insertelement <1 x i32> poison, i32 %23, i64 0
  store <1 x i32> %31, ptr addrspace(3) %30, align 4
  fence syncscope("workgroup") release, !mmra !2
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire, !mmra !2
  %32 = lshr i32 %5, 2
  %33 = and i32 %32, 4
  %34 = and i32 %16, 128
  %35 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %33
  %36 = getelementptr inbounds nuw i8, ptr addrspace(3) %35, i32 %34
  %37 = getelementptr inbounds nuw i8, ptr addrspace(3) %36, i32 %24
  %38 = load <1 x i32>, ptr addrspace(3) %37, align 4
  %39 = extractelement <1 x i32> %38, i64 0
  %40 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %18, i32 %39)
  %41 = add i32 %39, %40
  %42 = tail call i32 @llvm.amdgcn.ds.bpermute(i32 %21, i32 %41)
  %43 = add i32 %41, %42
  %44 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 159744)
  %45 = or disjoint i32 %8, %.masked
  %46 = icmp eq i32 %45, 0
  %47 = shl nuw nsw i32 %10, 2
  %48 = select i1 %46, i32 %47, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %43, ptr addrspace(8) %44, i32 %48, i32 0, i32 0)
  ret void
}
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) #2
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #3
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #4
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #5
declare void @llvm.amdgcn.s.barrier() #6
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #7
attributes #0 = { mustprogress norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-cluster-dims"="1,1,1" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-no-wwm" "denormal-fp-math-f32"="ieee" "uniform-work-group-size" }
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
