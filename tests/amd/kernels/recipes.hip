// The steps with which libraries and compilers sum a wave. `probe` names the lane whose value is
// stored, before any final read, or is -1 for what the recipe really returns. Only the cluster of
// `width` lanes that holds the probe gets `in`.
#include <hip/hip_runtime.h>

template <int Control, int Rows = 0xF, bool Bound = false>
__device__ float dpp(float old, float v) {
  return __builtin_amdgcn_update_dpp(old, v, Control, Rows, 0xF, Bound);
}
template <int Control>
__device__ float dpp_without_old(float v) {
  return __builtin_amdgcn_mov_dpp(v, Control, 0xF, 0xF, false);
}
template <int Pattern>
__device__ float swizzle(float v) {
  return __int_as_float(__builtin_amdgcn_ds_swizzle(__float_as_int(v), Pattern));
}
__device__ float lane(float v, int number) {
  return __int_as_float(__builtin_amdgcn_readlane(__float_as_int(v), number));
}

__device__ float rocprim_quads(float v) {
  v += dpp_without_old<0xB1>(v);
  return v + dpp_without_old<0x4E>(v);
}
__device__ float rocprim_rows(float v) {
  v = rocprim_quads(v);
  v += dpp_without_old<0x124>(v);
  return v + dpp_without_old<0x128>(v);
}
__device__ float triton_rows(float v) {
  v += dpp<0x118, 0xF, true>(v, v);
  v += dpp<0x114, 0xF, true>(v, v);
  v += dpp<0x112, 0xF, true>(v, v);
  return v + dpp<0x111, 0xF, true>(v, v);
}
template <bool Bound>
__device__ float mirrored_rows(float v, int width = 16) {
  v += dpp<0xB1, 0xF, Bound>(Bound ? v : -0.f, v);
  if (width > 2) v += dpp<0x4E, 0xF, Bound>(Bound ? v : -0.f, v);
  if (width > 4) v += dpp<0x141, 0xF, Bound>(Bound ? v : -0.f, v);
  if (width > 8) v += dpp<0x140, 0xF, Bound>(Bound ? v : -0.f, v);
  return v;
}

#define RECIPE(name, result)                                                                   \
  __device__ float name##_steps(float v, int width);                                           \
  extern "C" __global__ void name(const float* in, const float* other, float* out, int width,  \
                                  int probe) {                                                 \
    const int own = threadIdx.x, chosen = max(probe, 0);                                       \
    const float v = name##_steps(own / width == chosen / width ? in[own % width] : other[own], \
                                 width);                                                       \
    const float returned = result;                                                             \
    if (own == chosen) *out = probe < 0 ? returned : v;                                        \
  }                                                                                            \
  __device__ float name##_steps(float v, int width)

RECIPE(mlir_small_cluster, v) { return mirrored_rows<true>(v, width); }
RECIPE(aco_small_cluster, v) { return mirrored_rows<false>(v, width); }

#ifdef __GFX9__

RECIPE(rocprim, lane(v, 63)) {
  v = rocprim_rows(v);
  v += dpp_without_old<0x142>(v);
  return v + dpp_without_old<0x143>(v);
}
RECIPE(rocprim_5_3, lane(v, 63)) {
  v = rocprim_quads(v);
  v += dpp_without_old<0x114>(v);
  v += dpp_without_old<0x118>(v);
  v += dpp_without_old<0x142>(v);
  return v + dpp_without_old<0x143>(v);
}
RECIPE(llvm, lane(v, 63)) {
  v += dpp<0x111>(-0.f, v);
  v += dpp<0x112>(-0.f, v);
  v += dpp<0x114>(-0.f, v);
  v += dpp<0x118>(-0.f, v);
  v += dpp<0x142, 0xA>(-0.f, v);
  return v + dpp<0x143, 0xC>(-0.f, v);
}
RECIPE(triton, lane(v, 63)) {
  v = triton_rows(v);
  v += dpp<0x142, 0xA, true>(v, v);
  return v + dpp<0x143, 0xF, true>(v, v);
}
RECIPE(mlir, lane(v, 63)) {
  v = mirrored_rows<true>(v);
  v += dpp<0x142, 0xA>(v, v);
  return v + dpp<0x143, 0xF, true>(v, v);
}
RECIPE(mlir_cluster_32, swizzle<0x3E0>(v)) {
  v = mirrored_rows<true>(v);
  return v + dpp<0x142, 0xA>(v, v);
}
// In a fused instruction, masked lanes skip the add.
RECIPE(aco, lane(v, 63)) {
  v = mirrored_rows<false>(v);
  const float with_row = v + dpp<0x142, 0xA>(v, v);
  v = threadIdx.x & 16 ? with_row : v;
  const float with_half = v + dpp<0x143, 0xC>(v, v);
  return threadIdx.x & 32 ? with_half : v;
}

#else

template <bool FetchInactive>
__device__ float other_row(float old, float v) {
  return __uint_as_float(__builtin_amdgcn_permlanex16(__float_as_uint(old), __float_as_uint(v), ~0u,
                                                      ~0u, FetchInactive, false));
}

RECIPE(rocprim, lane(v, 31)) {
  v = rocprim_rows(v);
  return v + swizzle<0x1E0>(v);
}
RECIPE(llvm, v) {
  v += dpp<0x161>(-0.f, v);
  v += dpp<0x162>(-0.f, v);
  v += dpp<0x164>(-0.f, v);
  v += dpp<0x168>(-0.f, v);
  v += other_row<false>(-0.f, v);
  if (warpSize == 32) return v;
#ifdef __GFX10__
  return lane(v, 0) + lane(v, 32);
#else
  return v + __uint_as_float(__builtin_amdgcn_permlane64(__float_as_uint(v)));
#endif
}
RECIPE(triton, lane(v, 31)) {
  v = triton_rows(v);
  return v + other_row<true>(v, v);
}
RECIPE(mlir, width == 32 ? lane(v, 31) : lane(v, 31) + lane(v, 63)) {
  v = mirrored_rows<true>(v);
  return v + other_row<true>(v, v);
}

#endif
