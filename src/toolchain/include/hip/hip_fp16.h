#pragma once

#include "hip_runtime.h"
// It builds on the runtime's macros.
#include "detail/small_float.h"

REDFUZZ_SMALL_TYPES(__half, __half2, _Float16)
using half = __half;
using half2 = __half2;

REDFUZZ_SMALL_FUNCTIONS(__half, __half2)
REDFUZZ_SMALL_CONVERSIONS(half, __half, __half2)
