// Vector types and the built-in variables.
#pragma once

#define REDFUZZ_VECTORS(name, T)                                                              \
  struct name##1 { T x; };                                                                    \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                          \
  struct name##3 { T x, y, z; };                                                              \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                                    \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                       \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }               \
  REDFUZZ_VECTOR_OPERATOR(name, +)                                                            \
  REDFUZZ_VECTOR_OPERATOR(name, -)                                                            \
  REDFUZZ_VECTOR_OPERATOR(name, *)
// Templates, so that a file's own overloads win and unused ones cost no time.
#define REDFUZZ_VECTOR_OPERATOR(name, op)                                                     \
  template <int = 0> constexpr name##2 operator op(name##2 a, name##2 b) {                    \
    return make_##name##2(a.x op b.x, a.y op b.y);                                            \
  }                                                                                           \
  template <int = 0> constexpr name##4 operator op(name##4 a, name##4 b) {                    \
    return make_##name##4(a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w);                    \
  }                                                                                           \
  template <int = 0> constexpr name##2& operator op##=(name##2& a, name##2 b) { return a = a op b; } \
  template <int = 0> constexpr name##4& operator op##=(name##4& a, name##4 b) { return a = a op b; }
REDFUZZ_VECTORS(char, signed char)
REDFUZZ_VECTORS(uchar, unsigned char)
REDFUZZ_VECTORS(short, short)
REDFUZZ_VECTORS(ushort, unsigned short)
REDFUZZ_VECTORS(int, int)
REDFUZZ_VECTORS(uint, unsigned)
REDFUZZ_VECTORS(long, long)
REDFUZZ_VECTORS(ulong, unsigned long)
REDFUZZ_VECTORS(longlong, long long)
REDFUZZ_VECTORS(ulonglong, unsigned long long)
REDFUZZ_VECTORS(float, float)
REDFUZZ_VECTORS(double, double)
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

#define REDFUZZ_AXIS(axis, value)                       \
  __declspec(property(get = get_##axis)) unsigned axis; \
  static REDFUZZ_INLINE unsigned get_##axis() { return value; }
#define REDFUZZ_COORDINATES(name, read)                             \
  struct redfuzz_##name {                                           \
    REDFUZZ_AXIS(x, read(x))                                        \
    REDFUZZ_AXIS(y, read(y))                                        \
    REDFUZZ_AXIS(z, read(z))                                        \
    REDFUZZ_INLINE operator dim3() const { return dim3(x, y, z); }  \
  };                                                                \
  static constexpr __device__ redfuzz_##name name{};
#define REDFUZZ_THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define REDFUZZ_BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define REDFUZZ_BLOCK_SIZE(axis) __builtin_amdgcn_workgroup_size_##axis()
#define REDFUZZ_GRID_SIZE(axis) __builtin_amdgcn_grid_size_##axis() / REDFUZZ_BLOCK_SIZE(axis)
REDFUZZ_COORDINATES(threadIdx, REDFUZZ_THREAD)
REDFUZZ_COORDINATES(blockIdx, REDFUZZ_BLOCK)
REDFUZZ_COORDINATES(blockDim, REDFUZZ_BLOCK_SIZE)
REDFUZZ_COORDINATES(gridDim, REDFUZZ_GRID_SIZE)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#undef __AMDGCN_WAVEFRONT_SIZE
#undef __AMDGCN_WAVEFRONT_SIZE__
#define __AMDGCN_WAVEFRONT_SIZE REDFUZZ_WAVE_SIZE
#define __AMDGCN_WAVEFRONT_SIZE__ REDFUZZ_WAVE_SIZE
static constexpr int warpSize = REDFUZZ_WAVE_SIZE;

// Keeps an argument out of template deduction, so that atomicAdd(unsigned*, 1) converts the 1.
template <class T>
struct redfuzz_same {
  using type = T;
};
