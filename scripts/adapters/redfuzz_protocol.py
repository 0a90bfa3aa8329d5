"""What every Python adapter shares: the loop that speaks redfuzz's JSON lines."""

import json
import linecache
import os
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


class Declined(Exception):
    """The compiler cleanly rejects the case."""


class Crashed(Exception):
    """The compiler failed inside, on a valid program."""

    def __init__(self, message: str, program: str) -> None:
        super().__init__(message)
        self.program = program


def serve(declaration: Json, build: Callable[[Json], Json]) -> None:
    """Declare the adapter, then answer one case a line until redfuzz closes the pipe."""
    # Compilers print. Keep the real stdout for replies, and send their text to stderr.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    print(json.dumps({"protocol": 1, **declaration}), file=replies)
    for line in sys.stdin:
        try:
            reply = build(json.loads(line))
        except Declined as reason:
            reply = {"declined": str(reason)}
        except Crashed as crash:
            reply = {"crash": str(crash), "program": crash.program}
        except Exception as error:  # noqa: BLE001 - redfuzz shows it, and counts the case as unchecked
            reply = {"error": f"{error!r}\n{traceback.format_exc(limit=-3, chain=False)}"}
        print(json.dumps(reply), file=replies)


def run_program(text: str) -> Any:
    """Run `text` as the module in a file repro.py, whose source a compiler can look up."""
    linecache.cache["repro.py"] = (len(text), None, text.splitlines(True), "repro.py")
    module = sys.modules["repro"] = types.ModuleType("repro")
    module.__file__ = "repro.py"
    exec(compile(text, "repro.py", "exec"), vars(module))  # noqa: S102 - our own text
    return module


def numpy_type(name: str) -> str:
    """The spelling that NumPy, PyTorch, Triton and TVM share: "bf16" is "bfloat16"."""
    kind = name.rstrip("0123456789")
    return {"i": "int", "u": "uint", "f": "float", "bf": "bfloat"}[kind] + name[len(kind) :]


def is_float(name: str) -> bool:
    return "f" in name


def literal(name: str, text: str) -> str:
    """A value of the type called `name`, as Python source."""
    return f'float("{text}")' if is_float(name) else text
