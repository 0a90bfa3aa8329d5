import triton
from triton.backends.compiler import GPUTarget
from triton.experimental import gluon
from triton.experimental.gluon import language as tl
from triton.experimental.gluon._runtime import GluonASTSource


@gluon.jit
def kernel(src, out):
    layout: tl.constexpr = tl.DistributedLinearLayout(
        [], [[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]], [[1, 0], [0, 2], [0, 1]], [], [2, 4]
    )
    i0 = tl.arange(0, 2, tl.SliceLayout(1, layout))
    i1 = tl.arange(0, 4, tl.SliceLayout(0, layout))
    tl.store(out + i0, tl.sum(tl.load(src + i0[:, None] * 4 + i1[None, :]), 1))


source = GluonASTSource(kernel, {"src": "*i32", "out": "*i32"})
triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": 8})
