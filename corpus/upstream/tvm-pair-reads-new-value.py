import tvm
from tvm.script import tirx as T


@T.prim_func(s_tir=True)
def main(A: T.Buffer([1, 32], "int32"), B: T.Buffer([1], "int32")):
    bx = T.launch_thread("blockIdx.x", 1)
    tx = T.launch_thread("threadIdx.x", 32)
    mine0 = T.alloc_local((1,), "int32")
    mine1 = T.alloc_local((1,), "int32")
    next0 = T.alloc_local((1,), "int32")
    next1 = T.alloc_local((1,), "int32")
    all0 = T.alloc_local((1,), "int32")
    all1 = T.alloc_local((1,), "int32")
    row0 = T.meta_var(bx * 1 + 0)
    mine0[0] = T.int32(2147483647)
    mine1[0] = T.int32(2147483647)
    for step in range(1):
        k = T.meta_var((step * 32 + tx))
        if row0 < 1 and k < 32:
            next0[0] = T.Select(T.Or(mine0[0] < A[row0, k], T.And(mine0[0] == A[row0, k], mine1[0] < k)), mine0[0], A[row0, k])
            next1[0] = T.Select(T.Or(mine0[0] < A[row0, k], T.And(mine0[0] == A[row0, k], mine1[0] < k)), mine1[0], k)
            mine0[0] = next0[0]
            mine1[0] = next1[0]
    with T.attr(T.comm_reducer(lambda a0, a1, b0, b1: (T.Select(T.Or(a0 < b0, T.And(a0 == b0, a1 < b1)), a0, b0), T.Select(T.Or(a0 < b0, T.And(a0 == b0, a1 < b1)), a1, b1),), [T.int32(2147483647), T.int32(2147483647)]), "reduce_scope", 0):
        T.tvm_thread_allreduce(T.uint32(2), mine0[0], mine1[0], True, all0[0], all1[0], tx)
    if row0 < 1 and (0 * 32 + tx) == 0:
        B[row0] = all1[0]

if __name__ == "__main__":
    print(tvm.compile(main, "cuda").mod.imports[0].inspect_source())
