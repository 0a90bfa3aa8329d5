#pragma once

#include "hip_runtime.h"
// It builds on the runtime's macros.
#include "detail/small_float.h"

using __hip_bfloat16 = redfuzz_small<__bf16>;
using __hip_bfloat162 = redfuzz_pair<__bf16>;

REDFUZZ_SMALL_FUNCTIONS(__hip_bfloat16, __hip_bfloat162)
REDFUZZ_SMALL_CONVERSIONS(bfloat16, __hip_bfloat16, __hip_bfloat162)
