"""Triton 3.1 and later, for NVIDIA and AMD. It needs neither torch nor a driver."""

import dataclasses
import importlib.util
import re
from typing import Any

import triton
from redfuzz_protocol import Crashed, Declined, Json, run_program, serve
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.compiler import compiler
from triton_program import Program

RELEASE = tuple(int(part) for part in triton.__version__.split(".")[:2])
HAS_GLUON = RELEASE >= (3, 6) and importlib.util.find_spec("triton.experimental.gluon")
ARGS = ["argmin", "argmax"]
OPS = ["sum", "max", "min", "prod", "and", "or", "xor", *ARGS]

DECLARATION = {
    "version": "Triton " + triton.__version__,
    "supports": {
        "op": [*OPS, "checked-sum", "affine"],
        "paired-op": ["none", *OPS],
        "scan": ["none", "inclusive"],
        "block": [1],
        "rank": [1, 2, 3],
        **dict.fromkeys(["type", "accumulator", "axes", "strides", "offset", "target"], "any"),
    },
    "contract": {"nan": "any", "tie": "any", "result": "any"},
    "knobs": {
        "num_warps": [1, 2, 4, 8, 16],
        "combiner": ["library", "custom"],
        "tiling": ["whole", "grid", "loop"],
        "aligned": [False, True],
        "reverse": [False, True],
        **({"language": ["triton", "gluon"], "layout": list(range(200))} if HAS_GLUON else {}),
    },
    "excludes": [
        # tl.reduce takes its combiner to be commutative.
        {"op": ["affine"], "scan": ["none"]},
        {"op": ARGS, "nan": ["ignore", "propagate"]},
        {"paired-op": ARGS, "nan": ["ignore", "propagate"]},
        {"scan": ["inclusive"], "axes": ["0,1", "0,2", "1,2", "0,1,2"]},
        {"target": ["gfx1030-w64", "gfx1100-w64", "gfx1200-w64"]},
    ],
}


def source_of(program: Program, kernel: Any) -> Any:
    case = program.case
    types = [case["type"], *(output["type"] for output in case["outputs"])]
    pointers = ["*" + re.sub("^f", "fp", name) for name in types]
    aligned = range(len(types) if case["knobs"]["aligned"] else 0)
    if RELEASE < (3, 2):
        hints = compiler.AttrsDescriptor(set(aligned), set())
        return compiler.ASTSource(kernel, dict(enumerate(pointers)), {}, hints)
    kind = compiler.ASTSource
    if program.gluon:
        kind = importlib.import_module("triton.experimental.gluon._runtime").GluonASTSource
    signature = dict(zip(kernel.arg_names, pointers, strict=True))
    return kind(kernel, signature, {}, {(n,): [["tt.divisibility", 16]] for n in aligned})


def lower(program: Program, source: Any, last_stage: str) -> tuple[str, Json]:
    """triton.compile, without its cache and its assembler, which take most of its time."""
    case = program.case
    if last_stage == "ptx":
        target = GPUTarget("cuda", int(case["architecture"][3:]), 32)
    else:
        target = GPUTarget("hip", case["architecture"], case["wave"])
    backend = compiler.make_backend(target)
    options = backend.parse_options({**program.options, "sanitize_overflow": False})
    context = ir.context()
    ir.load_dialects(context)
    backend.load_dialects(context)

    stages: Json = {}
    backend.add_stages(stages, options, *([source.language] if RELEASE >= (3, 4) else []))
    if RELEASE < (3, 2):
        source.fn.debug = options.debug
        module = source.make_ir(options, backend.get_codegen_implementation(), context)
    else:
        helpers = backend.get_codegen_implementation(options), backend.get_module_map()
        module = source.make_ir(
            *([target] if RELEASE >= (3, 5) else []), options, *helpers, context
        )

    metadata = {"target": target, **dataclasses.asdict(options)}
    for name, stage in stages.items():
        module = stage(module, metadata)
        if name == last_stage:
            break
    return str(module), metadata


def build(case: Json) -> Json:
    program = Program(case)
    text = program.text()
    amd = case["architecture"].startswith("gfx")
    source = source_of(program, run_program(text).kernel)
    try:
        code, metadata = lower(program, source, "llir" if amd else "ptx")
    except triton.CompilationError as error:
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        raise Declined(getattr(cause, "error_message", None) or str(cause)) from error
    except (RuntimeError, IndexError) as error:
        raise Crashed(str(error), text) from error
    if metadata["shared"] > 64 * 1024:
        raise Declined("it needs more shared memory than every target has")

    # Each release appends its own number of scratch pointers, which these kernels do not use.
    head = code[code.index("amdgpu_kernel void" if amd else ".entry") :]
    parameters = (
        head.partition("\n")[0].count("ptr ") if amd else head.partition(")")[0].count(".param")
    )
    names = ["in", *(output["name"] for output in case["outputs"])]
    launch = {
        "grid": [program.grid],
        "block": [case["wave"] * case["knobs"]["num_warps"]],
        "shared-bytes": metadata["shared"],
        "arguments": names + [None] * (parameters - len(names)),
    }
    return {
        "language": "llvm-ir" if amd else "ptx",
        "source": code,
        "launches": [launch],
        "buffers": [
            {"name": name, "shape": case["shape"]} for name in names[1:] if program.elementwise
        ],
        "program": text,
        "program-file": "repro.py",
    }


if __name__ == "__main__":
    serve(DECLARATION, build)
