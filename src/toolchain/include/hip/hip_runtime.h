// HIP for clang without ROCm: the device language in full, and enough of the host API that a file
// with a main() still parses. Only the device side is ever compiled.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define __HIP_PLATFORM_AMD__ 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#define REDFUZZ_INLINE __device__ __forceinline__

#include "detail/builtin_types.h"
// Each of these builds on the one before.
#include "detail/synchronise.h"
#include "detail/wave.h"
#include "detail/arithmetic.h"
#include "detail/host_api.h"
