"""Writes Triton's PTX for some kernels into a folder, and prints the `check` arguments of each."""

import sys
from pathlib import Path
from typing import Any

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource
from triton.language.extra import libdevice

ROWS = 4


@triton.jit
def row_of(src: tl.tensor, n: tl.tensor, width: tl.constexpr, other: tl.constexpr) -> Any:
    column = tl.arange(0, width)
    return tl.load(src + tl.program_id(0) * n + column, column < n, other)


@triton.jit
def store_row(out: tl.tensor, n: tl.tensor, width: tl.constexpr, values: tl.tensor) -> None:
    column = tl.arange(0, width)
    tl.store(out + tl.program_id(0) * n + column, values, column < n)


@triton.jit
def softmax(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    x = row_of(src, n, width, -float("inf")).to(tl.float32)
    weights = tl.exp(x - tl.max(x, 0))
    store_row(out, n, width, weights / tl.sum(weights, 0))


@triton.jit
def logsumexp(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    x = row_of(src, n, width, -float("inf"))
    top = tl.max(x, 0)
    tl.store(out + tl.program_id(0), top + libdevice.log(tl.sum(libdevice.exp(x - top), 0)))


@triton.jit
def welford(
    n_a: tl.tensor,
    mean_a: tl.tensor,
    m2_a: tl.tensor,
    n_b: tl.tensor,
    mean_b: tl.tensor,
    m2_b: tl.tensor,
) -> Any:
    count = n_a + n_b
    share = tl.where(count == 0, 0.0, n_b / count)
    delta = mean_b - mean_a
    return count, mean_a + delta * share, m2_a + m2_b + delta * delta * n_a * share


@triton.jit
def var(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    x = row_of(src, n, width, 0).to(tl.float32)
    count = (tl.arange(0, width) < n).to(tl.float32)
    count, _, squares = tl.reduce((count, x, tl.zeros_like(x)), 0, welford)
    tl.store(out + tl.program_id(0), squares / count)


@triton.jit
def mean(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    total = tl.zeros([width // 4], tl.float32)
    for start in tl.range(0, n, width // 4, num_stages=3):
        column = start + tl.arange(0, width // 4)
        total += tl.load(
            src + tl.program_id(0) * n + column, column < n, 0, eviction_policy="evict_last"
        )
    tl.store(out + tl.program_id(0), tl.sum(total, 0) / n)


@triton.jit
def argmin(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    column = tl.minimum(tl.arange(0, width), n - 1)
    tl.store(out + tl.program_id(0), tl.argmin(tl.load(src + tl.program_id(0) * n + column), 0))


@triton.jit
def cumsum(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    store_row(out, n, width, tl.cumsum(row_of(src, n, width, 0), 0))


@triton.jit
def transposed_sum(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    tile = tl.reshape(row_of(src, n, width, 0).to(out.dtype.element_ty), [16, width // 16])
    tl.store(out + tl.program_id(0), tl.sum(tl.reshape(tl.trans(tile), [width]), 0))


@triton.jit
def atomic_sum(src: tl.tensor, out: tl.tensor, n: tl.tensor, width: tl.constexpr) -> None:
    tile = tl.reshape(row_of(src, n, width, 0).to(out.dtype.element_ty), [4, width // 4])
    tl.atomic_add(out + tl.program_id(0) + tl.zeros([4], tl.int32), tl.sum(tile, 1), sem="relaxed")


# Each kernel with its input and output types.
KERNELS = [
    (softmax, ["f32", "f16", "bf16"], None),
    (logsumexp, ["f32", "f64"], None),
    (var, ["f32", "bf16"], "f32"),
    (mean, ["f32", "f16"], "f32"),
    (argmin, ["f32", "f64", "i8", "u16"], "i32"),
    (cumsum, ["f32", "i32", "i64", "f16"], None),
    (transposed_sum, ["f16", "f32"], "f32"),
    (atomic_sum, ["i8", "i32"], "i32"),
]
# Columns, tile width, warps. Where 16 divides the columns, Triton is told so and uses vectors.
SHAPES = [(100, 128, 2), (1008, 1024, 4)]


def write(folder: Path, kernel: Any, types: tuple[str, str], shape: tuple[int, int, int]) -> str:
    columns, width, warps = shape
    src, out = ("*" + (name.replace("f", "fp") if name[0] == "f" else name) for name in types)
    signature = {"src": src, "out": out, "n": "i32", "width": "constexpr"}
    hints = {(n,): [["tt.divisibility", 16]] for n in range(3) if columns % 16 == 0}
    compiled = triton.compile(
        ASTSource(kernel, signature, {"width": width}, hints),
        GPUTarget("cuda", 90, 32),
        {"num_warps": warps},
    )
    ptx = compiled.asm["ptx"]
    name = f"triton_{kernel.__name__}_{types[0]}_{columns}.ptx"
    (folder / name).write_text(ptx)
    operator = kernel.__name__.split("_")[-1]
    result = f"[{ROWS},{columns}]" if operator in ("softmax", "cumsum") else f"[{ROWS}]"
    scratch = ptx[ptx.index(".entry") :].partition(")")[0].count(".param") - 3
    return (
        f"{name} --grid {ROWS} --block {32 * warps} --shared {compiled.metadata.shared}"
        f" --arg in:{types[0]}[{ROWS},{columns}]"
        f" --arg out:{types[1]}{result}{'=0' if kernel is atomic_sum else ''} --arg i32={columns}"
        f"{' --arg null' * scratch} --expect out={operator}(in,axis=1)"
    )


if __name__ == "__main__":
    for function, inputs, output in KERNELS:
        for element in inputs:
            for sizes in SHAPES:
                print(write(Path(sys.argv[1]), function, (element, output or element), sizes))
