"""TileLang's reductions and scans of one tile."""

import math
import tempfile

import tilelang
from redfuzz_protocol import Crashed, Declined, Json, literal, numpy_type, run_program, serve
from tilelang.contrib import nvrtc

DECLARATION = {
    "version": "TileLang " + tilelang.__version__,
    "supports": {
        "op": ["sum", "max", "min", "and", "or", "xor"],
        "scan": ["none", "inclusive"],
        **dict.fromkeys(["type", "accumulator", "initial"], "any"),
        "block": [1],
        "rank": [2, 3],
        "axes": [0, 1, 2],
        "target": ["sm_90", "sm_80"],
    },
    "contract": {"result": "any"},
    "knobs": {
        "threads": [32, 64, 96, 128, 256, 512],
        "padded": [True, False],
        "scope": ["fragment", "shared"],
        "rounds": [1, 2, 3],
        "batch": [1, 2],
    },
    "excludes": [
        {"scan": ["inclusive"], "op": ["min", "and", "or", "xor"]},
        {"scan": ["inclusive"], "rank": [3]},
        {"scan": ["inclusive"], "knob.batch": [2]},
    ],
}


def program_of(case: Json, elementwise: bool) -> str:
    knobs, shape, (axis,) = case["knobs"], case["shape"], case["axes"]
    dtype, every = numpy_type(case["type"]), range(len(shape))
    kept = [n for n in every if n != axis]
    sizes = [-(-size // knobs["rounds"]) if n == kept[0] else size for n, size in enumerate(shape)]
    tile = [1 << (size - 1).bit_length() for size in sizes] if knobs["padded"] else sizes

    def local(axes: range | list[int]) -> str:
        return ", ".join(f"i{n}" for n in axes)

    def place(n: int) -> str:
        return f"turn * {tile[n]} + i{n}" if n == kept[0] else f"i{n}"

    def loop(axes: range | list[int]) -> tuple[str, str, str]:
        head = f"for {local(axes)} in T.Parallel({', '.join(str(tile[n]) for n in axes)}):"
        inside = " and ".join(f"{place(n)} < {shape[n]}" for n in axes)
        return head, inside, ", ".join(map(place, axes))

    accumulator = numpy_type(case["accumulator"])
    if case["scan"] != "none" or case["op"] != "sum":
        dtype = accumulator  # a scan does not widen, and padding holds the accumulator's identity
    if case["scan"] == "none":
        name = "bit" * (case["op"] in ("and", "or", "xor")) + case["op"]
        clear = case["initial"] is None
        results = kept
        collective = f"T.reduce_{name}(x, y, dim={axis}, {clear=}, batch={knobs['batch']})"
        if not clear:
            start = f"T.{accumulator}({literal(case['accumulator'], case['initial'])})"
            collective = f"T.fill(y, {start})\n            {collective}"
    elif case["initial"] is None:
        results, collective = list(every), f"T.cum{case['op']}(x, y, dim={axis})"
    else:
        raise Declined("a scan takes no initial value")
    stored = every if elementwise else kept
    load, loaded_inside, loaded_at = loop(every)
    store, stored_inside, stored_at = loop(stored)
    identity = literal(case["accumulator"], case["outputs"][0]["identity"])
    return f"""import tilelang
import tilelang.language as T


@T.prim_func
def main(A: T.Tensor({shape}, "{numpy_type(case["type"])}"), B: T.Tensor({[shape[n] for n in stored]}, "{accumulator}")):
    with T.Kernel(1, threads={knobs["threads"]}):
        x = T.alloc_{knobs["scope"]}({tile}, "{dtype}")
        y = T.alloc_{knobs["scope"]}({[tile[n] for n in results]}, "{accumulator}")
        for turn in T.serial({math.ceil(shape[kept[0]] / tile[kept[0]])}):
            {load}
                x[{local(every)}] = T.if_then_else({loaded_inside}, T.cast(A[{loaded_at}], "{dtype}"), T.{dtype}({identity}))
            {collective}
            {store}
                if {stored_inside}:
                    B[{stored_at}] = y[{local(results)}]


if __name__ == "__main__":
    print(tilelang.compile(main, target="cuda").get_kernel_source())
"""


def build(case: Json) -> Json:
    elementwise = case["scan"] != "none" or case["result"] == "all"
    text = program_of(case, elementwise)
    target = tilelang.tvm.target.Target({"kind": "cuda", "arch": case["architecture"]})
    try:
        with target:
            lowered = tilelang.lower(run_program(text).main, target=target)
    except (tilelang.tvm.error.InternalError, ValueError) as error:
        raise Declined(str(error).strip().splitlines()[-1]) from error
    (kernel,) = lowered.device_mod.functions.values()
    shared_bytes = int(kernel.attrs.get("dyn_shared_memory_buf", 0))
    if shared_bytes > 96 * 1024:
        raise Declined("it needs more shared memory than every target has")
    # Its CUDA names std::numeric_limits<half_t>, which its headers declare only for nvcc.
    cuda = lowered.kernel_source.replace("std::numeric_limits", "cutlass::platform::numeric_limits")
    options = [*nvrtc.default_compile_options(), "--pch-dir=" + tempfile.gettempdir()]
    try:
        ptx = nvrtc.compile_cuda(cuda, "ptx", case["architecture"][3:], options, verbose=True)
    except RuntimeError as error:
        log = str(error).partition("Compilation error:")[2]
        reason = log.partition("error:")[2].partition("\n")[0].strip()
        if reason.startswith("static assertion"):
            raise Declined(reason) from error
        raise Crashed(f"its CUDA does not compile: {reason}", text) from error
    launch = {"grid": [1], "block": [int(kernel.attrs["thread_extent"]["threadIdx.x"])]}
    return {
        "language": "ptx",
        "source": ptx.rstrip(b"\0").decode(),
        "launches": [{**launch, "shared-bytes": shared_bytes, "arguments": ["in", "out"]}],
        "buffers": [{"name": "out", "shape": case["shape"]}] if elementwise else [],
        "program": text,
        "program-file": "repro.py",
    }


if __name__ == "__main__":
    serve(DECLARATION, build)
