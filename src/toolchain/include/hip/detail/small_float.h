// HIP's 16-bit float classes and their pairs, over clang's _Float16 and __bf16.
#pragma once

#define REDFUZZ_ANYWHERE __host__ __device__ __forceinline__

#define REDFUZZ_SMALL_OPERATOR(One, Two, op)                                                      \
  REDFUZZ_ANYWHERE One operator op(One a, One b) { return One::Native(a.native op b.native); }    \
  REDFUZZ_ANYWHERE Two operator op(Two a, Two b) { return {a.x op b.x, a.y op b.y}; }             \
  REDFUZZ_ANYWHERE One& operator op##=(One& a, One b) { return a = a op b; }                      \
  REDFUZZ_ANYWHERE Two& operator op##=(Two& a, Two b) { return a = a op b; }

// They have ROCm's names, so that an --entry can name an instance of a template by them.
// Comparisons go through the conversion to float, which is exact.
#define REDFUZZ_SMALL_TYPES(One, Two, Format)                                                     \
  struct One {                                                                                    \
    using Native = Format;                                                                        \
    Native native;                                                                                \
                                                                                                  \
    One() = default;                                                                              \
    template <class T, class = decltype(static_cast<Native>(T()))>                                \
    REDFUZZ_ANYWHERE constexpr One(T value) : native(static_cast<Native>(value)) {}               \
    REDFUZZ_ANYWHERE constexpr operator float() const { return native; }                          \
    REDFUZZ_ANYWHERE One operator-() const { return Native(-native); }                            \
  };                                                                                              \
  struct alignas(4) Two {                                                                         \
    One x, y;                                                                                     \
  };                                                                                              \
  REDFUZZ_SMALL_OPERATOR(One, Two, +)                                                             \
  REDFUZZ_SMALL_OPERATOR(One, Two, -)                                                             \
  REDFUZZ_SMALL_OPERATOR(One, Two, *)                                                             \
  REDFUZZ_SMALL_OPERATOR(One, Two, /)                                                             \
  REDFUZZ_INLINE One atomicAdd(One* address, One value) {                                         \
    return atomicAdd(&address->native, value.native);                                             \
  }                                                                                               \
  REDFUZZ_INLINE Two atomicAdd(Two* address, Two value) {                                         \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                    \
  }

#define REDFUZZ_SMALL_BINARY(name, One, Two, result)                                        \
  REDFUZZ_INLINE One name(One a, One b) { return result; }                                  \
  REDFUZZ_INLINE Two name##2(Two a, Two b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define REDFUZZ_SMALL_COMPARE(name, One, op) \
  REDFUZZ_INLINE bool name(One a, One b) { return a.native op b.native; }

// The functions that have one name for both formats.
#define REDFUZZ_SMALL_FUNCTIONS(One, Two)                                                   \
  REDFUZZ_SMALL_BINARY(__hadd, One, Two, a + b)                                             \
  REDFUZZ_SMALL_BINARY(__hsub, One, Two, a - b)                                             \
  REDFUZZ_SMALL_BINARY(__hmul, One, Two, a * b)                                             \
  REDFUZZ_SMALL_BINARY(__hdiv, One, Two, a / b)                                             \
  REDFUZZ_SMALL_BINARY(__hmin, One, Two, fminf(a, b))                                       \
  REDFUZZ_SMALL_BINARY(__hmax, One, Two, fmaxf(a, b))                                       \
  REDFUZZ_SMALL_BINARY(__hmin_nan, One, Two, __builtin_elementwise_minimum(a.native, b.native)) \
  REDFUZZ_SMALL_BINARY(__hmax_nan, One, Two, __builtin_elementwise_maximum(a.native, b.native)) \
  REDFUZZ_SMALL_COMPARE(__heq, One, ==)                                                     \
  REDFUZZ_SMALL_COMPARE(__hlt, One, <)                                                      \
  REDFUZZ_SMALL_COMPARE(__hle, One, <=)                                                     \
  REDFUZZ_SMALL_COMPARE(__hgt, One, >)                                                      \
  REDFUZZ_SMALL_COMPARE(__hge, One, >=)                                                     \
  REDFUZZ_INLINE bool __hne(One a, One b) { return __hlt(a, b) || __hgt(a, b); }            \
  REDFUZZ_INLINE bool __hisnan(One a) { return !__heq(a, a); }                              \
  REDFUZZ_INLINE One __hneg(One a) { return -a; }                                           \
  REDFUZZ_INLINE One __habs(One a) { return fabsf(a); }                                     \
  REDFUZZ_INLINE One hexp(One a) { return expf(a); }                                        \
  REDFUZZ_INLINE One hlog(One a) { return logf(a); }                                        \
  REDFUZZ_INLINE One hsqrt(One a) { return sqrtf(a); }                                      \
  REDFUZZ_INLINE One hrsqrt(One a) { return rsqrtf(a); }                                    \
  REDFUZZ_INLINE One __hfma(One a, One b, One c) {                                          \
    return __builtin_elementwise_fma(a.native, b.native, c.native);                         \
  }                                                                                         \
  REDFUZZ_INLINE Two __hfma2(Two a, Two b, Two c) {                                         \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                                  \
  }                                                                                         \
  REDFUZZ_INLINE float __low2float(Two a) { return a.x; }                                   \
  REDFUZZ_INLINE float __high2float(Two a) { return a.y; }

// The functions that have the format's word, half or bfloat16, in their names.
#define REDFUZZ_SMALL_CONVERSIONS(word, One, Two)                                           \
  REDFUZZ_ANYWHERE One __float2##word(float x) { return x; }                                \
  REDFUZZ_ANYWHERE One __float2##word##_rn(float x) { return x; }                           \
  REDFUZZ_ANYWHERE One __double2##word(double x) { return x; }                              \
  REDFUZZ_ANYWHERE One __int2##word##_rn(int x) { return x; }                               \
  REDFUZZ_ANYWHERE float __##word##2float(One x) { return x; }                              \
  REDFUZZ_ANYWHERE Two __float2##word##2_rn(float x) { return {x, x}; }                     \
  REDFUZZ_ANYWHERE Two __floats2##word##2_rn(float x, float y) { return {x, y}; }           \
  REDFUZZ_ANYWHERE Two __float22##word##2_rn(float2 a) { return {a.x, a.y}; }               \
  REDFUZZ_ANYWHERE float2 __##word##22float2(Two a) { return {a.x, a.y}; }                  \
  REDFUZZ_ANYWHERE Two __halves2##word##2(One x, One y) { return {x, y}; }                  \
  REDFUZZ_ANYWHERE Two make_##word##2(One x, One y) { return {x, y}; }                      \
  REDFUZZ_ANYWHERE Two __##word##2##word##2(One x) { return {x, x}; }                       \
  REDFUZZ_ANYWHERE One __low2##word(Two a) { return a.x; }                                  \
  REDFUZZ_ANYWHERE One __high2##word(Two a) { return a.y; }                                 \
  REDFUZZ_CAST(__##word##_as_short, short, One)                                             \
  REDFUZZ_CAST(__##word##_as_ushort, unsigned short, One)                                   \
  REDFUZZ_CAST(__short_as_##word, One, short)                                               \
  REDFUZZ_CAST(__ushort_as_##word, One, unsigned short)
