import tilelang
import tilelang.language as T


@T.prim_func
def main(A: T.Tensor([3, 2], "int32"), B: T.Tensor([3], "int32")):
    with T.Kernel(1, threads=32):
        x = T.alloc_shared([3, 2], "int32")
        y = T.alloc_shared([3], "int32")
        for turn in T.serial(1):
            for i0, i1 in T.Parallel(3, 2):
                x[i0, i1] = T.if_then_else(turn * 3 + i0 < 3 and i1 < 2, T.cast(A[turn * 3 + i0, i1], "int32"), T.int32(0))
            T.reduce_sum(x, y, dim=1, clear=True, batch=1)
            for i0 in T.Parallel(3):
                if turn * 3 + i0 < 3:
                    B[turn * 3 + i0] = y[i0]


if __name__ == "__main__":
    print(tilelang.compile(main, target="cuda").get_kernel_source())
