"""Rewrites compiled/ with what Triton and MLIR emit for small reductions.

Run it with a Python that has Triton, and with MLIR 22's tools on PATH. Each file starts with the
arguments that `redfuzz check` needs for it.
"""

import os
import pathlib
import re
import subprocess
from typing import Any

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

FOLDER = pathlib.Path(__file__).parent / "compiled"
WAVES = {"gfx942": 64, "gfx1100": 32}


@triton.jit
def tile(
    x: tl.tensor,
    out: tl.tensor,
    op: tl.constexpr,
    rows: tl.constexpr,
    columns: tl.constexpr,
    axis: tl.constexpr,
) -> None:
    at = tl.arange(0, rows)[:, None] * columns + tl.arange(0, columns)[None, :]
    v = tl.load(x + at)
    kept = tl.arange(0, rows if axis == 1 else columns)
    if op == "sum":
        tl.store(out + kept, tl.sum(v, axis))
    elif op == "max":
        tl.store(out + kept, tl.max(v, axis))
    elif op == "min":
        tl.store(out + kept, tl.min(v, axis))
    elif op == "xor":
        tl.store(out + kept, tl.xor_sum(v, axis))
    elif op == "argmax":
        tl.store(out + kept, tl.argmax(v, axis))
    elif op == "cumsum":
        tl.store(out + at, tl.cumsum(v, axis))
    else:
        e = tl.exp(v - tl.max(v, axis, keep_dims=True))
        tl.store(out + at, e / tl.sum(e, axis, keep_dims=True))


@triton.jit
def ragged(x: tl.tensor, out: tl.tensor, n: tl.tensor) -> None:
    total = tl.zeros([128], tl.float32)
    for start in range(0, n, 128):
        at = start + tl.arange(0, 128)
        total += tl.load(x + tl.program_id(0) * n + at, mask=at < n, other=0.0)
    tl.atomic_add(out, tl.sum(total))


def write(name: str, target: str, arguments: str, code: str) -> None:
    lines = [line.partition("   ; preds")[0].rstrip() for line in code.splitlines()]
    kept = [line for line in lines if line and not line.startswith((";", "source_filename"))]
    text = "\n".join([f"; --target {target} {arguments}", *kept, ""])
    (FOLDER / f"{name}_{target}.ll").write_text(text)


def from_triton(name: str, target: str, warps: int, source: Any, arguments: str) -> None:
    gpu = GPUTarget("hip", target, WAVES[target])
    kernel = triton.compile(source, target=gpu, options={"num_warps": warps})
    launch = f"--block {warps * WAVES[target]} --shared {kernel.metadata.shared}"
    write(f"triton_{name}", target, f"{launch} {arguments}", kernel.asm["llir"])


def triton_kernels(target: str) -> None:
    hidden = "--arg null --arg null"
    # With these hints Triton uses vector and buffer instructions.
    hints = {(i,): [["tt.divisibility", 16], ["tt.pointer_range", 32]] for i in range(2)}
    for op, element, rows, columns, axis, warps, hinted in [
        ("sum", "f32", 1, 64, 1, 1, False),
        ("sum", "f32", 1, 512, 1, 4, True),
        ("sum", "f64", 2, 128, 1, 2, False),
        ("sum", "i32", 16, 16, 0, 4, False),
        ("sum", "i64", 8, 32, 1, 2, True),
        ("sum", "f16", 1, 256, 1, 1, True),
        ("max", "f32", 4, 64, 1, 4, False),
        ("max", "bf16", 1, 128, 1, 2, False),
        ("min", "i8", 1, 256, 1, 1, True),
        ("xor", "i32", 32, 4, 0, 2, False),
        ("argmax", "f32", 1, 128, 1, 2, False),
        ("cumsum", "i32", 1, 128, 1, 2, False),
        ("softmax", "f32", 2, 64, 1, 2, True),
    ]:
        result = "i32" if op == "argmax" else element
        pointers = ["*" + re.sub("^f", "fp", name) for name in (element, result)]
        constants = {"op": op, "rows": rows, "columns": columns, "axis": axis}
        signature = {"x": pointers[0], "out": pointers[1], **dict.fromkeys(constants, "constexpr")}
        shape = f"{rows},{columns}"
        kept = shape if op in ("cumsum", "softmax") else (columns, rows)[axis]
        from_triton(
            f"{op}_{element}_{rows}x{columns}",
            target,
            warps,
            ASTSource(tile, signature, constants, hints if hinted else {}),
            f"--arg in:{element}[{shape}] --arg out:{result}[{kept}] {hidden} --expect out={op}(in,axis={axis})",
        )
    from_triton(
        "sum_ragged_atomic",
        target,
        2,
        ASTSource(ragged, {"x": "*fp32", "out": "*fp32", "n": "i32"}, {}, hints),
        f"--grid 3 --arg in:f32[3,201] --arg out:f32[1]=0 --arg i32=201 {hidden} --expect out=sum(in)",
    )


def from_mlir(
    name: str,
    target: str,
    threads: int,
    element: str,
    operation: str,
    lowering: str,
    arguments: str,
) -> None:
    buffer = f"memref<{threads}x{element}, #gpu.address_space<global>>"
    program = f"""gpu.module @kernels {{
      gpu.func @kernel(%in: {buffer}, %out: {buffer}) kernel
          attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
        %thread = gpu.thread_id x
        %value = memref.load %in[%thread] : {buffer}
        %total = {operation} : ({element}) -> {element}
        memref.store %total, %out[%thread] : {buffer}
        gpu.return
      }}
    }}"""
    convert = f"convert-gpu-to-rocdl{{chipset={target} use-bare-ptr-memref-call-conv}}"
    passes = f"builtin.module({lowering},gpu.module({convert}),reconcile-unrealized-casts)"
    lowered = subprocess.check_output(
        ["mlir-opt-22", f"--pass-pipeline={passes}"], input=program, text=True
    )
    body = lowered.strip().splitlines()[2:-2]
    code = subprocess.check_output(
        ["mlir-translate-22", "--mlir-to-llvmir"], input="\n".join(body), text=True
    )
    write(f"mlir_{name}", target, f"--block {threads} {arguments}", code)


def mlir_kernels(target: str) -> None:
    wave = WAVES[target]
    names = {
        "add": "sum",
        "maxsi": "max",
        "minimumf": "min",
        "minui": "min",
        "xor": "xor",
        "mul": "prod",
    }
    for op, element, cluster, dpp in [
        ("add", "f32", wave, True),
        ("add", "i32", wave // 2, True),
        ("add", "f16", 8, True),
        ("maxsi", "i32", wave, True),
        ("minimumf", "f32", 16, True),
        ("xor", "i16", 4, True),
        ("mul", "i32", wave, True),
        ("add", "i32", 32, False),
    ]:
        tensor = f"{element}[{2 * wave // cluster},{cluster}]"
        options = f"expand-to-shuffles target={target}" if dpp else "expand-to-shuffles"
        from_mlir(
            f"{'dpp' if dpp else 'shuffle'}_{op}_{element}_{cluster}",
            target,
            2 * wave,
            element,
            f"gpu.subgroup_reduce {op} %value uniform cluster(size = {cluster})",
            f"test-gpu-subgroup-reduce-lowering{{{options}}}",
            f"--arg in:{tensor} --arg out:{tensor} --expect out={names[op]}(in,axis=1)",
        )
    for op, element in [("add", "f32"), ("minui", "i32")]:
        kind = element.replace("i", "u")
        from_mlir(
            f"all_reduce_{op}_{element}",
            target,
            128,
            element,
            f"gpu.all_reduce {op} %value uniform {{}}",
            "test-gpu-rewrite",
            f"--arg in:{kind}[128] --arg out:{kind}[128] --expect out={names[op]}(in)",
        )


if __name__ == "__main__":
    os.environ["TRITON_DISABLE_LINE_INFO"] = "1"  # it holds paths, and is most of the text
    for architecture in WAVES:
        triton_kernels(architecture)
        mlir_kernels(architecture)
