// Barriers, fences, atomics and traps.
#pragma once

REDFUZZ_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
REDFUZZ_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
REDFUZZ_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

REDFUZZ_INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#define REDFUZZ_ATOMIC(name, builtin, scope)                                \
  template <class T>                                                        \
  REDFUZZ_INLINE T name(T* address, typename redfuzz_same<T>::type value) { \
    return builtin(address, value, __ATOMIC_RELAXED, scope);                \
  }
#define REDFUZZ_ATOMICS(suffix, scope)                                                      \
  REDFUZZ_ATOMIC(atomicAdd##suffix, __hip_atomic_fetch_add, scope)                          \
  REDFUZZ_ATOMIC(atomicSub##suffix, __hip_atomic_fetch_sub, scope)                          \
  REDFUZZ_ATOMIC(atomicMin##suffix, __hip_atomic_fetch_min, scope)                          \
  REDFUZZ_ATOMIC(atomicMax##suffix, __hip_atomic_fetch_max, scope)                          \
  REDFUZZ_ATOMIC(atomicAnd##suffix, __hip_atomic_fetch_and, scope)                          \
  REDFUZZ_ATOMIC(atomicOr##suffix, __hip_atomic_fetch_or, scope)                            \
  REDFUZZ_ATOMIC(atomicXor##suffix, __hip_atomic_fetch_xor, scope)                          \
  REDFUZZ_ATOMIC(atomicExch##suffix, __hip_atomic_exchange, scope)                          \
  template <class T>                                                                        \
  REDFUZZ_INLINE T atomicCAS##suffix(T* address, typename redfuzz_same<T>::type expected,   \
                                     typename redfuzz_same<T>::type value) {                \
    __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED,       \
                                         __ATOMIC_RELAXED, scope);                          \
    return expected;                                                                        \
  }
REDFUZZ_ATOMICS(, __HIP_MEMORY_SCOPE_AGENT)
REDFUZZ_ATOMICS(_block, __HIP_MEMORY_SCOPE_WORKGROUP)
REDFUZZ_ATOMICS(_system, __HIP_MEMORY_SCOPE_SYSTEM)
REDFUZZ_ATOMIC(safeAtomicAdd, __hip_atomic_fetch_add, __HIP_MEMORY_SCOPE_AGENT)
REDFUZZ_ATOMIC(atomicAddNoRet, __hip_atomic_fetch_add, __HIP_MEMORY_SCOPE_AGENT)
REDFUZZ_ATOMIC(unsafeAtomicAdd, __hip_atomic_fetch_add, __HIP_MEMORY_SCOPE_AGENT)

REDFUZZ_INLINE unsigned atomicInc(unsigned* address, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}
REDFUZZ_INLINE unsigned atomicDec(unsigned* address, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}

// The counter is set, added to, read and left, with a barrier between each step and the next.
REDFUZZ_INLINE int __syncthreads_count(int predicate) {
  __shared__ int count;
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) count = 0;
  __syncthreads();
  atomicAdd_block(&count, predicate != 0);
  __syncthreads();
  const int result = count;
  __syncthreads();
  return result;
}
REDFUZZ_INLINE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
REDFUZZ_INLINE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

template <class T>
REDFUZZ_INLINE T __ldg(const T* address) {
  return *address;
}

extern "C" {
REDFUZZ_INLINE void abort() { __builtin_trap(); }
REDFUZZ_INLINE void __trap() { __builtin_trap(); }
REDFUZZ_INLINE void __assert_fail(const char*, const char*, unsigned, const char*) {
  __builtin_trap();
}
__device__ int printf(const char* format, ...);
// clang's own <new> names these.
__device__ void* malloc(size_t bytes);
__device__ void free(void* memory);
}
#include <assert.h>

REDFUZZ_INLINE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
REDFUZZ_INLINE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
