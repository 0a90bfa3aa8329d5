import tvm
from tvm import te

A = te.placeholder((1, 20), "int32", "A")
k = te.reduce_axis((0, 20), "k")
B = te.compute((1,), lambda i: te.sum(A[i, k], axis=k), "B")
s = tvm.s_tir.Schedule(te.create_prim_func([A, B]))


def bind(loops, axes):
    for loop, axis in zip(loops, axes):
        s.bind(loop, "threadIdx." + axis)


i, k = s.get_loops(s.get_sblock("B"))
rows = s.split(i, [None, 1])
s.bind(rows[0], "blockIdx.x")
bind(rows[1:], [])
bind(s.split(k, [None, 32])[1:], ['x'])
main = s.mod["main"]

if __name__ == "__main__":
    print(tvm.compile(main, "cuda").mod.imports[0].inspect_source())
