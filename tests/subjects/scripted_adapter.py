"""An adapter that does what its knob `act` says. Its argument is JSON to lay over its declaration."""

import json
import os
import signal
import sys
import tempfile
import time
from typing import Any

COPY_ONE_WORD = """.version 8.0
.target sm_75
.address_size 64
.global .align 4 .u32 _Z4used = 1;
.global .align 4 .u32 _Z4idle = 2;
.visible .entry copy(.param .u64 from, .param .u64 to) {
  .reg .b64 %rd<2>;
  .reg .b32 %r<1>;
  ld.param.u64 %rd0, [from];
  ld.param.u64 %rd1, [to];
  ld.global.u32 %r0, [_Z4used];
  ld.u32 %r0, [%rd0];
  st.u32 [%rd1], %r0;
  ret;
}
"""
LAUNCH = {"grid": 1, "block": [1], "arguments": ["in", "out"]}
KERNEL = {"language": "ptx", "source": COPY_ONE_WORD, "launches": [LAUNCH]}
REPLIES: dict[str, Any] = {
    "compile": KERNEL,
    "decline": {"declined": "not today"},
    "report-crash": {"crash": "pass 17 failed\nat line 3", "program": "the program"},
    "report-error": {"error": "disk on fire"},
    "wrong-shape": 7,
    "misspell": {"declind": "x"},
    "bad-code": {**KERNEL, "source": "not PTX"},
    "bad-buffer": {**KERNEL, "launches": [{**LAUNCH, "arguments": ["in", "nowhere"]}]},
    "few-arguments": {**KERNEL, "launches": [{**LAUNCH, "arguments": ["in"]}]},
    "huge-block": {**KERNEL, "launches": [{**LAUNCH, "block": [2048]}]},
    "change-input": {**KERNEL, "buffers": [{"name": "in", "fill": 0}]},
    "drop-output": {**KERNEL, "buffers": [{"name": "out", "shape": [0]}]},
    "escape-folder": {**KERNEL, "program": "x", "program-file": "../x"},
    "add-scratch": {
        **KERNEL,
        "buffers": [{"name": "out", "fill": 5}, {"name": "spare", "type": "u8", "shape": [3]}],
    },
}
OTHER_ACTS = [
    "echo",
    "abort",
    "survive-assertion",
    "litter",
    "exit",
    "quit",
    "killed",
    "hang",
    "garble",
    "two-lines",
]


def answer(case: dict[str, Any]) -> str:
    act = case["knobs"]["act"]
    if act == "abort":
        print("lower.cpp:12: Assertion `lanes == 32' failed.", file=sys.stderr, flush=True)
        os.abort()
    if act == "report-crash":
        print("error: no layout fits", file=sys.stderr, flush=True)
    if act == "survive-assertion":
        print("python: a.cpp:60: Assertion `a == b' failed.", file=sys.stderr, flush=True)
        return json.dumps(REPLIES["report-crash"])
    if act == "litter":
        print(tempfile.mkstemp()[1], file=sys.stderr, flush=True)
        os.abort()
    if act in ("exit", "quit"):
        sys.exit(3 if act == "exit" else 0)
    if act == "killed":
        signal.raise_signal(signal.SIGKILL)
    if act == "hang":
        time.sleep(600)
    if act == "garble":
        return "Segments: {1, 2"
    if act == "two-lines":
        return json.dumps(KERNEL) + "\n" + json.dumps(KERNEL)
    if act == "echo":
        return json.dumps({"declined": json.dumps({**case, "pid": os.getpid()})})
    return json.dumps(REPLIES[act])


declaration = {
    "protocol": 1,
    "version": "scripted 1",
    "supports": {"op": ["sum", "MAX"], "type": ["i32", "f32"]},
    "knobs": {"act": [*REPLIES, *OTHER_ACTS], "level": [1, 2]},
    "excludes": [{"op": ["max"], "knob.level": [2]}],
    **json.loads(sys.argv[1]),
}
os.write(1, json.dumps(declaration).encode() + b"\n")
for line in sys.stdin:
    asked = json.loads(line)
    reply = f"[{','.join(map(answer, asked))}]" if isinstance(asked, list) else answer(asked)
    os.write(1, reply.encode() + b"\n")
