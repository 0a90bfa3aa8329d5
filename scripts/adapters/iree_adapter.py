"""IREE's code for a linalg reduction that fits one dispatch, for CUDA and HIP."""

import re
import subprocess
import tempfile
from importlib import metadata
from pathlib import Path

from iree.compiler.tools.binaries import find_tool
from redfuzz_protocol import Crashed, Declined, Json, is_float, serve

DECLARATION = {
    "version": "IREE " + metadata.version("iree-base-compiler"),
    "supports": {
        "op": ["sum", "max", "min", "prod", "and", "or", "xor", "argmax", "argmin"],
        "type": ["f32", "i32", "u32", "f16", "bf16", "i8", "u8", "i16", "u16", "i64", "u64"],
        "block": [1],
        "rank": [1, 2, 3],
        "axes": "any",
        "target": ["sm_80", "gfx942", "gfx90a", "gfx1100", "gfx1200"],
    },
    "contract": {"nan": "any", "result": "any"},
    "excludes": [
        {"op": ["argmax", "argmin"], "nan": ["ignore", "propagate"]},
        {"op": ["argmax", "argmin"], "axes": ["0,1", "0,2", "1,2", "0,1,2"]},
    ],
}


def operation(case: Json) -> str:
    op, kind = case["op"].removeprefix("arg"), case["type"][0]
    if op not in ("min", "max"):
        return {"sum": "add", "prod": "mul"}.get(op, op) + ("f" if is_float(case["type"]) else "i")
    if is_float(case["type"]):
        return op + ("numf" if case["nan"] == "ignore" else "imumf")
    return op + ("ui" if kind == "u" else "si")


def program_of(case: Json) -> str:
    shape, every = case["shape"], range(len(case["shape"]))
    kept = [n for n in every if n not in case["axes"]]
    value, real = case["type"].replace("u", "i"), is_float(case["type"])
    indexed = case["op"].startswith("arg")

    def tensor(axes: range | list[int], element: str) -> str:
        return "tensor<" + "".join(f"{shape[n]}x" for n in axes) + element + ">"

    def affine(axes: range | list[int]) -> str:
        return f"affine_map<({', '.join(f'd{n}' for n in every)}) -> ({', '.join(f'd{n}' for n in axes)})>"

    bits = case["outputs"][0]["identity-bits"]
    starts = [(value, f"0x{bits:X}" if real else str(bits)), *[("i32", "0")] * indexed]
    types = ", ".join(tensor(kept, element) for element, _ in starts)
    lines = []
    for n, (element, start) in enumerate(starts):
        result = tensor(kept, element)
        lines += [
            f"%identity{n} = arith.constant {start} : {element}",
            f"%empty{n} = tensor.empty() : {result}",
            f"%start{n} = linalg.fill ins(%identity{n} : {element}) outs(%empty{n} : {result}) -> {result}",
        ]
    kinds = ", ".join('"parallel"' if n in kept else '"reduction"' for n in every)
    maps = ", ".join([affine(every)] + [affine(kept)] * len(starts))
    lines += [
        f"%r:{len(starts)} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
        f"    ins(%in : {tensor(every, value)}) outs(%start0{', %start1' * indexed} : {types}) {{",
        f"^bb0(%x: {value}, %best: {value}{', %at: i32' * indexed}):",
        f"  %next = arith.{operation(case)} %x, %best : {value}",
    ]
    if indexed:
        order = ("o" if real else case["type"][0].replace("i", "s")) + (
            "gt" if case["op"] == "argmax" else "lt"
        )
        lines += [
            f"  %index = linalg.index {case['axes'][0]} : index",
            "  %here = arith.index_cast %index : index to i32",
            f"  %better = arith.cmp{'f' if real else 'i'} {order}, %x, %best : {value}",
            "  %where = arith.select %better, %here, %at : i32",
        ]
    lines += [
        f"  linalg.yield %next{', %where' * indexed} : {value}{', i32' * indexed}",
        f"}} -> ({types})",
    ]

    element, result = starts[-1][0], f"%r#{len(starts) - 1}"
    out = tensor(every if case["result"] == "all" else kept, element)
    if case["result"] == "all":
        lines += [
            f"%wide = tensor.empty() : {out}",
            f"%all = linalg.broadcast ins({result} : {tensor(kept, element)}) outs(%wide : {out}) dimensions = {case['axes']}",
        ]
        result = "%all"
    head = f"func.func @main(%in: {tensor(every, value)}) -> {out} {{"
    return "\n  ".join([head, *lines, f"return {result} : {out}"]) + "\n}\n"


def launch_in(module: str) -> Json:
    """From the module as it stands once its executables are translated."""
    commands = re.findall(r"stream\.cmd\.(dispatch|fill|copy)", module)
    bindings = re.findall(r"\b(ro|wo|rw) %\w+\[%c0\b", module)
    counts = re.search(r"hal\.return %c(\d+)\w*, %c(\d+)\w*, %c(\d+)", module)
    block = re.search(r"workgroup_size = \[(\d+) : index, (\d+) : index, (\d+)", module)
    if commands != ["dispatch"] or bindings != ["ro", "wo"] or not counts or not block:
        raise Declined("it is not one dispatch from the input to the output")
    shared = re.search(r"workgroup_local_memory = (\d+)", module)
    return {
        "grid": [int(n) for n in counts.groups()],
        "block": [int(n) for n in block.groups()],
        "shared-bytes": int(shared[1]) if shared else 0,
        "arguments": ["in", "out"],
    }


def build(case: Json) -> Json:
    amd = case["architecture"].startswith("gfx")
    device, backend = ("hip", "rocm") if amd else ("cuda", "cuda")
    flags = [
        f"--iree-hal-target-device={device}",
        f"--iree-{backend}-target={case['architecture']}",
    ]
    text = f"// iree-compile repro.mlir {' '.join(flags)}\n{program_of(case)}"
    flags += ["--compile-to=hal", "--mlir-disable-threading"]
    flags += ["--dump-compilation-phases-to=.", "--iree-hal-dump-executable-files-to=."]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "repro.mlir").write_text(text)
        command = [find_tool("iree-compile"), "repro.mlir", *flags]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if run.returncode < 0:
            cause = re.search(r"(LLVM ERROR|Assertion).*", run.stderr)
            summary = cause[0] if cause else f"iree-compile got signal {-run.returncode}"
            raise Crashed(f"{summary}\n{run.stderr.partition(' #0 ')[0]}", text)
        if run.returncode > 0:
            raise Declined(run.stderr.partition("\n")[0])
        module = next(folder.glob("*executable-targets.mlir")).read_text()
        launch = launch_in(module)
        code = next(folder.glob("*.optimized.ll" if amd else "*.ptx")).read_text()
    if re.search(rf"subgroup_size = {96 - case['wave']}\b", module):
        raise Declined("it chose the other wave size")
    return {
        "language": "llvm-ir" if amd else "ptx",
        "source": code,
        "launches": [launch],
        "buffers": [{"name": "out", "shape": case["shape"]}] if case["result"] == "all" else [],
        "program": text,
        "program-file": "repro.mlir",
    }


if __name__ == "__main__":
    serve(DECLARATION, build)
