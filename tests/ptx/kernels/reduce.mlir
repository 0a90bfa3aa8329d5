// compile fills in TYPE and OP.
gpu.module @kernels {
  gpu.func @block(%in: memref<128xTYPE>, %out: memref<128xTYPE>) kernel {
    %thread = gpu.thread_id x
    %value = memref.load %in[%thread] : memref<128xTYPE>
    %result = gpu.all_reduce OP %value uniform {} : (TYPE) -> TYPE
    memref.store %result, %out[%thread] : memref<128xTYPE>
    gpu.return
  }
  gpu.func @clusters_of_8(%in: memref<128xTYPE>, %out: memref<128xTYPE>) kernel {
    %thread = gpu.thread_id x
    %value = memref.load %in[%thread] : memref<128xTYPE>
    %result = gpu.subgroup_reduce OP %value uniform cluster(size = 8) : (TYPE) -> TYPE
    memref.store %result, %out[%thread] : memref<128xTYPE>
    gpu.return
  }
}
