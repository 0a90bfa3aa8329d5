// HIP for clang without ROCm: the device language in full, and enough of the host API that a file
// with a main() still parses. Only the device side is ever compiled.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "detail/attributes.h"

#define __HIP_PLATFORM_AMD__ 1
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#define REDFUZZ_INLINE __device__ __forceinline__

#include "detail/builtin_types.h"
// Each of these builds on the one before.
#include "detail/synchronise.h"
#include "detail/wave.h"
#include "detail/arithmetic.h"
#include "detail/host_api.h"
