#pragma once

#include "hip_runtime.h"
// It builds on the runtime's macros.
#include "detail/small_float.h"

REDFUZZ_SMALL_TYPES(__hip_bfloat16, __hip_bfloat162, __bf16)
REDFUZZ_SMALL_FUNCTIONS(__hip_bfloat16, __hip_bfloat162)
REDFUZZ_SMALL_CONVERSIONS(bfloat16, __hip_bfloat16, __hip_bfloat162)
