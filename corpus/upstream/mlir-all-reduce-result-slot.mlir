// mlir-opt repro.mlir --pass-pipeline='builtin.module(lower-affine,convert-scf-to-cf,test-gpu-rewrite,nvvm-attach-target{chip=sm_90 features=+ptx80},gpu.module(int-range-optimizations,canonicalize,convert-vector-to-llvm,convert-arith-to-llvm,convert-gpu-to-nvvm{has-redux=false use-bare-ptr-memref-call-conv},reconcile-unrealized-casts),ensure-debug-info-scope-on-llvm-func{emission-kind=DebugDirectivesOnly},gpu-module-to-binary{format=isa})'
// Grid 1, block 96.
gpu.module @reduction {
  gpu.func @kernel(%in: memref<1x96xi32>, %out: memref<1x1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %rows = arith.constant 1 : index
    %extent = arith.constant 96 : index
    %size = arith.constant 96 : index
    %copies = arith.constant 1 : index
    %identity = arith.constant 0 : i32
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %z = gpu.thread_id z
    %block = gpu.block_id x
    %thread = affine.apply affine_map<(x, y, z) -> (x + (y + z * 1) * 96)>(%x, %y, %z)
    %lane = affine.apply affine_map<(t) -> (t floordiv 1 mod 96)>(%thread)
    %group = affine.apply affine_map<(b, t) -> (b * 1 + t floordiv 96 * 1 + t mod 1)>(%block, %thread)
    %receives = arith.cmpi ult, %lane, %copies : index
    scf.execute_region {
      %turn = arith.constant 0 : index
      %row0 = affine.apply affine_map<(g, t) -> ((g * 1 + t) * 1 + 0)>(%group, %turn)
      %real0 = arith.cmpi ult, %row0, %rows : index
      %end0 = arith.select %real0, %extent, %c0 : index
      %mine0 = scf.for %k = %lane to %end0 step %size iter_args(%a = %identity) -> i32 {
        %b = memref.load %in[%row0, %k] : memref<1x96xi32>
        %c = arith.addi %a, %b : i32
        scf.yield %c : i32
      }
      %all0 = gpu.all_reduce add %mine0 uniform {} : (i32) -> i32
      %stores0 = arith.andi %real0, %receives : i1
      scf.if %stores0 {
        memref.store %all0, %out[%row0, %lane] : memref<1x1xi32>
      }
      scf.yield
    }
    gpu.return
  }
}
