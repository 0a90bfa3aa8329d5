#!/usr/bin/env python3
"""A whole adapter, around a toy compiler: redfuzz fuzz --subject cmd:scripts/adapters/example.py"""

import json
import sys
from typing import Any

DECLARATION = {
    "protocol": 1,
    "version": "toy 1.0",
    "supports": {"op": ["sum", "max"], "type": ["i32", "f32"], "block": "any", "reduce": ["xyz"]},
    "knobs": {"loads": ["striped", "blocked"]},
}


def toy_compiler(case: dict[str, Any]) -> str:
    """Call your own compiler here. This one gives each row to a block, and prints CUDA."""
    value = {"i32": "int", "f32": "float"}[case["type"]]
    combine = {"sum": "a + b", "max": "a < b ? b : a"}[case["op"]]
    threads, extent = case["group-size"], case["extent"]
    items = -(-extent // threads)
    index = f"i * {threads} + t" if case["knobs"]["loads"] == "striped" else f"t * {items} + i"
    return f"""
__device__ {value} combine({value} a, {value} b) {{ return {combine}; }}

extern "C" __global__ void reduce(const {value}* in, {value}* out) {{
  __shared__ {value} partial[{threads}];
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const unsigned identity = {case["outputs"][0]["identity-bits"]}u;
  {value} mine = reinterpret_cast<const {value}&>(identity);
  for (int i = 0; i < {items}; ++i) {{
    if ({index} < {extent}) mine = combine(mine, in[blockIdx.x * {extent} + {index}]);
  }}
  partial[t] = mine;
  for (int step = 512; step > 0; step /= 2) {{
    __syncthreads();
    if (t < step && t + step < {threads}) partial[t] = combine(partial[t], partial[t + step]);
  }}
  if (t == 0) out[blockIdx.x] = partial[0];
}}
"""


def answer(case: dict[str, Any]) -> dict[str, Any]:
    if case["extent"] > 100_000:
        return {"declined": "the row is too long"}
    return {
        "language": "cuda",
        "source": toy_compiler(case),
        "launches": [{"grid": case["blocks"], "block": case["block"], "arguments": ["in", "out"]}],
        "program": f"reduce {case['op']} over {case['extent']} x {case['type']}\n",
        "program-file": "repro.toy",
    }


print(json.dumps(DECLARATION), flush=True)
for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), flush=True)
