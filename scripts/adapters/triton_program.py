"""A case as a Triton program: one tile, padded to powers of two, reduced or scanned."""

import math
import random
import textwrap

from redfuzz_protocol import Declined, Json, literal, numpy_type

MOST_ITEMS_A_THREAD = 128  # Triton unrolls them all, and takes many seconds past this
SYMBOLS = {"sum": "+", "prod": "*", "and": "&", "or": "|", "xor": "^", "checked-sum": "+"}
LIBRARY_REDUCTIONS = {op: op for op in ("sum", "min", "max", "argmin", "argmax")} | {
    "xor": "xor_sum"
}
LIBRARY_SCANS = {"sum": "cumsum", "prod": "cumprod"}


def combination(case: Json, op: str, n: int) -> tuple[list[str], list[str]]:
    """Statements, then the values, that combine a<n> with b<n> (and the indices ai<n>, bi<n>)."""
    a, b = f"a{n}", f"b{n}"
    if op in ("argmin", "argmax"):
        better, earlier = ("<" if op == "argmin" else ">", "<" if case["tie"] == "first" else ">")
        keep = f"keep{n} = ({a} {better} {b}) | (({a} == {b}) & (ai{n} {earlier} bi{n}))"
        return [keep], [f"tl.where(keep{n}, {a}, {b})", f"tl.where(keep{n}, ai{n}, bi{n})"]
    checks = []
    if op == "checked-sum":
        signed = "tl." + numpy_type("i" + case["accumulator"][1:])
        checks = [f'tl.device_assert(({a} | {b}).to({signed}) >= 0, "negative operand")']
    if op == "affine":
        half = int(case["accumulator"][1:]) // 2
        high = f"((({a} >> {half}) * ({b} >> {half})) << {half})"
        value = f"{high} | ((({b} >> {half}) * {a} + {b}) & {2**half - 1})"
    elif op in SYMBOLS:
        value = f"{a} {SYMBOLS[op]} {b}"
    else:
        rule = (
            ", propagate_nan=triton.language.PropagateNan.ALL" if case["nan"] == "propagate" else ""
        )
        value = f"tl.{op}imum({a}, {b}{rule})"
    return checks, [f"({value}).to({a}.dtype)"]


def blocked_layout(chance: random.Random, tile: list[int], lanes: int, warps: int) -> str:
    """Mostly one that covers the tile before it gives two threads the same element."""
    rank, uncovered = len(tile), list(tile)
    leaning = [chance.random() ** 2 for _ in tile]

    def spread(total: int) -> list[int]:
        parts = [1] * rank
        for _ in range(total.bit_length() - 1):
            weights = [w * (left - 0.9) for w, left in zip(leaning, uncovered, strict=True)]
            (axis,) = chance.choices(range(rank), weights if chance.random() < 0.8 else None)
            parts[axis] *= 2
            uncovered[axis] = max(uncovered[axis] // 2, 1)
        return parts

    parts = spread(chance.choice([1, 2, 4, 8])), spread(lanes), spread(warps)
    return f"tl.BlockedLayout({', '.join(map(str, parts))}, {chance.sample(range(rank), rank)})"


def linear_layout(chance: random.Random, tile: list[int], lanes: int, warps: int) -> str:
    """Deals the bits of the tile's indices to registers, lanes and warps. A zero basis repeats."""
    bases = [
        [1 << bit if other == axis else 0 for other in range(len(tile))]
        for axis, size in enumerate(tile)
        for bit in range(size.bit_length() - 1)
    ]
    lane_bits, thread_bits = lanes.bit_length() - 1, (lanes * warps).bit_length() - 1
    bases += [[0] * len(tile)] * max(thread_bits - len(bases) + chance.randrange(3), 0)
    chance.shuffle(bases)
    parts = bases[thread_bits:], bases[:lane_bits], bases[lane_bits:thread_bits]
    return f"tl.DistributedLinearLayout({', '.join(map(str, parts))}, [], {tile})"


def number_within(shape: list[int], axes: list[int]) -> str:
    """An element's row-major number, counting only these axes."""
    terms = [
        f"i{axis} * {math.prod(shape[a] for a in axes[n + 1 :])}" for n, axis in enumerate(axes)
    ]
    return " + ".join(terms) or "0"


class Program:
    def __init__(self, case: Json) -> None:
        self.case, self.knobs = case, case["knobs"]
        self.shape, self.axes = case["shape"], case["axes"]
        self.every = list(range(len(self.shape)))
        self.kept = [axis for axis in self.every if axis not in self.axes]
        self.gluon = self.knobs.get("language") == "gluon"
        self.scans = case["scan"] != "none"
        self.reverse = self.scans and self.knobs["reverse"]
        self.elementwise = self.scans or case["result"] == "all"
        self.tiling = self.knobs["tiling"] if 0 in self.kept else "whole"
        sizes = [
            self.shape[0] if self.tiling == "whole" else -(-self.shape[0] // 3),
            *self.shape[1:],
        ]
        self.tile = [1 << (size - 1).bit_length() for size in sizes]
        self.steps = -(-self.shape[0] // self.tile[0])
        self.grid = self.steps if self.tiling == "grid" else 1
        self.options = {"num_warps": self.knobs["num_warps"]}
        if any(output["op"] == "checked-sum" for output in case["outputs"]):
            self.options["debug"] = True
        if math.prod(self.tile) > MOST_ITEMS_A_THREAD * case["wave"] * self.knobs["num_warps"]:
            raise Declined("the tile is too large for so few warps")

    def layout(self) -> str:
        """The knob's number stands for a layout, which Gluon lets a kernel choose."""
        number = self.knobs["layout"]
        draw = linear_layout if number % 2 and not self.scans else blocked_layout
        return draw(random.Random(number), self.tile, self.case["wave"], self.knobs["num_warps"])

    def index(self, axis: int) -> str:
        layout = "layout"
        for other in reversed(self.every):
            layout = layout if other == axis else f"tl.SliceLayout({other}, {layout})"
        index = f"tl.arange(0, {self.tile[axis]}{', ' + layout if self.gluon else ''})"
        index += f"[{', '.join(':' if other == axis else 'None' for other in self.every)}]"
        if axis == 0 and self.tiling != "whole":
            index += f" + step * {self.tile[0]}"
        if self.reverse and axis in self.axes:
            index = f"{self.tile[axis] - 1} - {index}"
        return f"i{axis} = {index}"

    def mask(self, axes: list[int]) -> str:
        ragged = [
            f"(i{axis} < {self.shape[axis]})" for axis in axes if self.shape[axis] % self.tile[axis]
        ]
        return " & ".join(ragged)

    def library_call(self) -> str | None:
        """The tl function for this case, if there is one and the knob asks for it."""
        case = self.case
        special = case["nan"] == "propagate" or case["tie"] == "last" or len(case["outputs"]) > 1
        if self.knobs["combiner"] == "custom" or special:
            return None
        if case["op"].startswith("arg") and (len(self.axes) > 1 or self.gluon):
            return None
        if self.scans:
            return None if self.gluon else LIBRARY_SCANS.get(case["op"])
        return LIBRARY_REDUCTIONS.get(case["op"])

    def body(self) -> list[str]:
        case, function = self.case, self.library_call()
        lines = [self.index(axis) for axis in self.every]
        terms = [f"i{axis} * {step}" for axis, step in enumerate(case["strides"])]
        lines.append(f"at = {' + '.join(terms)} + {case['offset']}")
        mask, accumulator = (self.mask(self.every), "tl." + numpy_type(case["accumulator"]))
        state, results = [], []
        for n, output in enumerate(case["outputs"]):
            lines.append(f"x{n} = tl.load(src + at{', ' + mask if mask else ''}).to({accumulator})")
            if mask:
                padding = f"tl.full([], {literal(case['accumulator'], output['identity'])}, {accumulator})"
                lines.append(f"x{n} = tl.where({mask}, x{n}, {padding})")
            state.append(f"x{n}")
            if output["op"].startswith("arg") and not function:
                position = f"{number_within(self.shape, self.axes)} + at * 0"
                loser = 2**31 - 1 if case["tie"] == "first" else -1
                lines.append(
                    f"xi{n} = " + (f"tl.where({mask}, {position}, {loser})" if mask else position)
                )
                state.append(f"xi{n}")
            results.append(state[-1])

        values = ", ".join(state)
        operand = values if len(state) == 1 else f"({values})"
        reverse = ", reverse=True" if self.reverse else ""
        ascending = self.knobs["reverse"] and not self.gluon
        for axis in [a - n for n, a in enumerate(self.axes)] if ascending else self.axes[::-1]:
            if function:
                lines.append(f"{values} = tl.{function}({operand}, {axis}{reverse})")
            else:
                call = "associative_scan" if self.scans else "reduce"
                lines.append(f"{values} = tl.{call}({operand}, {axis}, combine{reverse})")

        stored = self.every if self.elementwise else self.kept
        widen = f"[{', '.join('None' if axis in self.axes else ':' for axis in self.every)}]"
        for output, result in zip(case["outputs"], results, strict=True):
            result += widen if self.kept and not self.scans else ""
            words = [
                f"{output['name']} + {number_within(self.shape, stored)}",
                result,
                self.mask(stored),
            ]
            lines.append(f"tl.store({', '.join(filter(None, words))})")
        return lines

    def combiner(self) -> list[str]:
        names, statements, values = [], [], []
        for n, output in enumerate(self.case["outputs"]):
            names += [f"{n}", f"i{n}"] if output["op"].startswith("arg") else [f"{n}"]
            more_statements, more_values = combination(self.case, output["op"], n)
            statements += more_statements
            values += more_values
        parameters = ", ".join(side + name for side in "ab" for name in names)
        return self.function(f"combine({parameters})", [*statements, "return " + ", ".join(values)])

    def function(self, head: str, lines: list[str]) -> list[str]:
        decorator = "@gluon.jit" if self.gluon else "@triton.jit"
        return ["", "", decorator, f"def {head}:", textwrap.indent("\n".join(lines), "    ")]

    def text(self) -> str:
        case, body = self.case, self.body()
        if self.tiling == "grid":
            body.insert(0, "step = tl.program_id(0)")
        elif self.tiling == "loop":
            body = [f"for step in range({self.steps}):", *("    " + line for line in body)]
        lines = ["import triton", "import triton.language as tl"]
        if self.gluon:
            body.insert(0, f"layout: tl.constexpr = {self.layout()}")
            lines = [
                "from triton.experimental import gluon",
                "from triton.experimental.gluon import language as tl",
            ]
        if self.gluon and case["nan"] == "propagate":
            lines.insert(0, "import triton")
        if not self.library_call():
            lines += self.combiner()
        names = ", ".join(output["name"] for output in case["outputs"])
        lines += self.function(f"kernel(src, {names})", body)

        storage = (
            case["offset"]
            + 1
            + sum((n - 1) * step for n, step in zip(self.shape, case["strides"], strict=True))
        )
        lines += ["", "", 'if __name__ == "__main__":', "    import torch", ""]
        lines.append(
            f'    src = (torch.arange({storage}, device="cuda") % 7 + 1).to(torch.{numpy_type(case["type"])})'
        )
        for output in case["outputs"]:
            shape = self.shape if self.elementwise else output["shape"]
            lines.append(
                f'    {output["name"]} = torch.empty({shape}, dtype=torch.{numpy_type(output["type"])}, device="cuda")'
            )
        options = ", ".join(f"{name}={value}" for name, value in self.options.items())
        lines += [f"    kernel[({self.grid},)](src, {names}, {options})", f"    print({names})", ""]
        return "\n".join(lines)
