"""TVM: loops bound to threadIdx.x, y and z, through its cross-thread all-reduce."""

import re

import tvm
from redfuzz_protocol import (
    Crashed,
    Declined,
    Json,
    literal,
    numpy_type,
    run_program,
    serve,
)
from tvm.tirx.build import split_host_device_mods

ARGS = ["argmin", "argmax"]
OPS = ["sum", "max", "min", "prod", "and", "or", "xor"]
ROUNDS = {"alone": 1, "back-to-back": 2, "loop": 3}

DECLARATION = {
    "version": "TVM " + tvm.__version__,
    "supports": {
        "op": OPS + ARGS,
        "context": list(ROUNDS),
        "target": ["sm_90", "sm_80", "sm_75"],
        **dict.fromkeys(["type", "block", "reduce"], "any"),
    },
    "contract": {"tie": "any", "result": "any"},
    # A schedule leaves the all-reduce to TVM's passes; kernels written in TVMScript call it.
    "knobs": {"form": ["schedule", "intrinsic"], "pair": ["index-value", "value-index"]},
    "excludes": [{"knob.form": ["schedule"], "op": ["and", "or", "xor", *ARGS]}],
}

HOST = """

if __name__ == "__main__":
    print(tvm.compile(main, "cuda").mod.imports[0].inspect_source())
"""


def thread_axes(case: Json) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    """The (name, extent) of the parallel thread axes, and of the reduced ones, from z to x."""
    axes = list(zip("zyx", case["block"][::-1], strict=True))
    reduced = [axis for axis in axes if axis[0] in case["reduce"]]
    return [axis for axis in axes if axis not in reduced and axis[1] > 1], reduced


def scheduled(case: Json) -> str:
    parallel, reduced = thread_axes(case)
    rows, dtype = case["rows"], numpy_type(case["type"])
    reducer = f"te.{case['op']}"
    if case["op"] == "prod":
        reducer = "te.comm_reducer(lambda a, b: a * b, lambda t: tvm.tirx.const(1, t))"
    to_all = case["result"] == "all"
    lines = [
        "import tvm",
        "from tvm import te",
        "",
        f'A = te.placeholder(({rows}, {case["extent"]}), "{dtype}", "A")',
        f'k = te.reduce_axis((0, {case["extent"]}), "k")',
        f'B = te.compute(({rows},), lambda i: {reducer}(A[i, k], axis=k), "B")',
        *[f'C = te.compute(({rows}, {case["group-size"]}), lambda i, j: B[i], "C")'] * to_all,
        f"s = tvm.s_tir.Schedule(te.create_prim_func([A, {'C' if to_all else 'B'}]))",
        "",
        "",
        "def bind(loops, axes):",
        "    for loop, axis in zip(loops, axes):",
        '        s.bind(loop, "threadIdx." + axis)',
        "",
        "",
        'i, k = s.get_loops(s.get_sblock("B"))',
        f"rows = s.split(i, {[None, *(n for _, n in parallel), ROUNDS[case['context']]]})",
        's.bind(rows[0], "blockIdx.x")',
        f"bind(rows[1:], {[name for name, _ in parallel]})",
        *["s.unroll(rows[-1])"] * (case["context"] == "back-to-back"),
        f"bind(s.split(k, {[None, *(n for _, n in reduced)]})[1:], {[name for name, _ in reduced]})",
    ]
    if to_all:
        lines += [
            's.reverse_compute_at(s.get_sblock("C"), rows[-1], preserve_unit_loops=True)',
            's.set_scope(s.get_sblock("B"), 0, "local")',
            'j = s.get_loops(s.get_sblock("C"))[-1]',
            f"bind(s.split(j, {[None, *(n for _, n in reduced)]})[1:], {[name for name, _ in reduced]})",
        ]
    return "\n".join([*lines, 'main = s.mod["main"]']) + HOST


def combination(case: Json, a: list[str], b: list[str]) -> list[str]:
    op = case["op"]
    if op in ARGS:
        better, earlier = ("<" if op == "argmin" else ">", "<" if case["tie"] == "first" else ">")
        keep = f"T.Or({a[0]} {better} {b[0]}, T.And({a[0]} == {b[0]}, {a[1]} {earlier} {b[1]}))"
        return [f"T.Select({keep}, {left}, {right})" for left, right in zip(a, b, strict=True)]
    symbol = {"sum": "+", "prod": "*", "and": "&", "or": "|", "xor": "^"}.get(op)
    return [f"{a[0]} {symbol} {b[0]}" if symbol else f"T.{op}({a[0]}, {b[0]})"]


def number(first: str, axes: list[tuple[str, int]]) -> str:
    """Counts through `first`, then these thread axes."""
    for name, extent in axes:
        first = f"({first} * {extent} + t{name})"
    return first


def identity_of(case: Json) -> str:
    name, (output,) = case["type"], case["outputs"]
    dtype, bits = numpy_type(name), output["identity-bits"]
    # TVM prints a bf16 infinity as "inff", and its Python takes no integer past 2^63.
    if name == "bf16":
        return f'T.reinterpret("{dtype}", T.uint16({bits}))'
    if name == "u64" and bits == 2**64 - 1:
        return f'T.max_value("{dtype}")'
    return f"T.{dtype}({literal(name, output['identity'])})"


def one_round(case: Json, turn: str, first_buffer: int) -> list[str]:
    """Statements in which each group folds a row, all-reduces it and stores the result."""
    parallel, reduced = thread_axes(case)
    dtype = numpy_type(case["type"])
    types = [dtype]
    identities = [identity_of(case)]
    if case["op"] in ARGS:
        types.append("int32")
        identities.append(f"T.int32({2**31 - 1 if case['tie'] == 'first' else -1})")

    def each(pattern: str, *columns: list[str]) -> list[str]:
        numbers = range(first_buffer, first_buffer + len(types))
        return [pattern.format(*row) for row in zip(numbers, *columns, strict=True)]

    row = f"row{first_buffer}"
    mine, results, lane = each("mine{}[0]"), each("all{}[0]"), number("0", reduced)
    steps = combination(case, mine, [f"A[{row}, k]", "k"][: len(types)])
    a, b = each("a{}"), each("b{}")

    def listed(*tuples: list[str]) -> str:
        step = 1 if case["knobs"]["pair"] == "value-index" else -1
        return ", ".join(part for parts in tuples for part in parts[::step])

    reducer = f"lambda {listed(a, b)}: ({listed(combination(case, a, b))},), [{listed(identities)}]"
    operands = [f"T.uint32({len(types)})", listed(mine), "True", listed(results)]
    operands += [f"t{name}" for name, _ in reduced]
    to_all = case["result"] == "all"
    return [
        *each('mine{} = T.alloc_local((1,), "{}")', types),
        *each('next{} = T.alloc_local((1,), "{}")', types),
        *each('all{} = T.alloc_local((1,), "{}")', types),
        f"{row} = T.meta_var({number('bx', parallel)} * {ROUNDS[case['context']]} + {turn})",
        *each("mine{}[0] = {}", identities),
        f"for step in range({-(-case['extent'] // case['group-size'])}):",
        f"    k = T.meta_var({number('step', reduced)})",
        f"    if {row} < {case['rows']} and k < {case['extent']}:",
        *each("        next{}[0] = {}", steps),
        *each("        mine{0}[0] = next{0}[0]"),
        f'with T.attr(T.comm_reducer({reducer}), "reduce_scope", 0):',
        f"    T.tvm_thread_allreduce({', '.join(operands)})",
        f"if {row} < {case['rows']}{'' if to_all else f' and {lane} == 0'}:",
        f"    B[{row}{', ' + lane if to_all else ''}] = {results[-1]}",
    ]


def with_intrinsic(case: Json) -> str:
    (output,) = case["outputs"]
    rounds = ROUNDS[case["context"]]
    parallel, reduced = thread_axes(case)
    lines = [f'bx = T.launch_thread("blockIdx.x", {grid_of(case)})']
    lines += [f't{a} = T.launch_thread("threadIdx.{a}", {n})' for a, n in parallel + reduced]
    if case["context"] == "loop":
        lines.append(f"for turn in range({rounds}):")
        lines += ["    " + line for line in one_round(case, "turn", 0)]
    else:
        for turn in range(rounds):
            lines += one_round(case, str(turn), 2 * turn)
    source = f'T.Buffer({case["shape"]}, "{numpy_type(case["type"])}")'
    result = f'T.Buffer({output["shape"]}, "{numpy_type(output["type"])}")'
    head = "import tvm\nfrom tvm.script import tirx as T\n\n\n@T.prim_func(s_tir=True)\n"
    return "\n    ".join([f"{head}def main(A: {source}, B: {result}):", *lines]) + HOST


def grid_of(case: Json) -> int:
    return int(-(-case["blocks"] // ROUNDS[case["context"]]))


def cuda_of(function: tvm.tirx.PrimFunc, architecture: str) -> str:
    """tvm.compile, without the host's half and without running nvcc."""
    target = tvm.target.Target({"kind": "cuda", "arch": architecture}).with_host("c")
    pipeline, _, finish = tvm.tirx.get_tir_pipeline("default")
    module = pipeline(tvm.tirx.transform.BindTarget(target)(tvm.IRModule({"main": function})))
    ((target, device),) = split_host_device_mods(module)[1].items()
    return str(
        tvm.get_global_func("target.build.cuda")(finish()(device), target).inspect_source("")
    )


def build(case: Json) -> Json:
    text = scheduled(case) if case["knobs"]["form"] == "schedule" else with_intrinsic(case)
    try:
        cuda = cuda_of(run_program(text).main, case["architecture"])
    except tvm.s_tir.ScheduleError as error:
        raise Declined(str(error).strip().splitlines()[-1]) from error
    except tvm.error.InternalError as error:
        raise Crashed(str(error).replace(" : ", "\n", 1), text) from error
    first = re.search(r"main_kernel\([^,]*\b(\w)_ptr", cuda)  # TVM orders them by name
    assert first and first[1] == "A", "the kernel's parameters are not in order"
    return {
        "language": "cuda",
        "source": without_library_headers(cuda),
        "launches": [{"grid": [grid_of(case)], "block": case["block"], "arguments": ["in", "out"]}],
        "program": text,
        "program-file": "repro.py",
    }


def without_library_headers(cuda: str) -> str:
    """These kernels use only the integer types of libcu++, which takes most of NVRTC's time."""
    widths = {8: "char", 16: "short", 32: "int", 64: "long"}
    types = "".join(
        f"using int{n}_t = signed {c}; using uint{n}_t = unsigned {c};\n" for n, c in widths.items()
    )
    return re.sub(
        r"#ifdef __CUDACC_RTC__\n  #include <cuda/std/cstdint>.*?\n#endif\n",
        types,
        cuda,
        count=1,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    serve(DECLARATION, build)
