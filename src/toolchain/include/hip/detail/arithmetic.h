// Bit operations and maths.
#pragma once

#define REDFUZZ_CAST(name, To, From) \
  REDFUZZ_INLINE To name(From value) { return __builtin_bit_cast(To, value); }
REDFUZZ_CAST(__float_as_int, int, float)
REDFUZZ_CAST(__float_as_uint, unsigned, float)
REDFUZZ_CAST(__int_as_float, float, int)
REDFUZZ_CAST(__uint_as_float, float, unsigned)
REDFUZZ_CAST(__double_as_longlong, long long, double)
REDFUZZ_CAST(__longlong_as_double, double, long long)
REDFUZZ_INLINE int __double2loint(double x) { return __double_as_longlong(x); }
REDFUZZ_INLINE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
REDFUZZ_INLINE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)unsigned(high) << 32 | unsigned(low));
}

REDFUZZ_INLINE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
REDFUZZ_INLINE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
REDFUZZ_INLINE int __clz(unsigned x) { return x ? __builtin_clz(x) : 32; }
REDFUZZ_INLINE int __clzll(unsigned long long x) { return x ? __builtin_clzll(x) : 64; }
REDFUZZ_INLINE unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
REDFUZZ_INLINE unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
REDFUZZ_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
REDFUZZ_INLINE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
REDFUZZ_INLINE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
REDFUZZ_INLINE int __mul24(int a, int b) { return unsigned(a << 8 >> 8) * unsigned(b << 8 >> 8); }
REDFUZZ_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
REDFUZZ_INLINE int __mulhi(int a, int b) { return (long long)a * b >> 32; }

#define REDFUZZ_UNARY(name)                                              \
  REDFUZZ_INLINE float name##f(float x) { return __builtin_##name##f(x); } \
  REDFUZZ_INLINE float name(float x) { return __builtin_##name##f(x); }
#define REDFUZZ_UNARY_WITH_DOUBLE(name) \
  REDFUZZ_UNARY(name)                   \
  REDFUZZ_INLINE double name(double x) { return __builtin_##name(x); }
#define REDFUZZ_BINARY(name)                                                           \
  REDFUZZ_INLINE float name##f(float a, float b) { return __builtin_##name##f(a, b); } \
  REDFUZZ_INLINE float name(float a, float b) { return __builtin_##name##f(a, b); }    \
  REDFUZZ_INLINE double name(double a, double b) { return __builtin_##name(a, b); }
REDFUZZ_UNARY_WITH_DOUBLE(fabs)
REDFUZZ_UNARY_WITH_DOUBLE(sqrt)
REDFUZZ_UNARY_WITH_DOUBLE(floor)
REDFUZZ_UNARY_WITH_DOUBLE(ceil)
REDFUZZ_UNARY_WITH_DOUBLE(trunc)
REDFUZZ_UNARY_WITH_DOUBLE(rint)
REDFUZZ_UNARY_WITH_DOUBLE(nearbyint)
REDFUZZ_UNARY_WITH_DOUBLE(round)
REDFUZZ_UNARY(exp)
REDFUZZ_UNARY(exp2)
REDFUZZ_UNARY(log)
REDFUZZ_UNARY(log2)
REDFUZZ_UNARY(log10)
REDFUZZ_UNARY(sin)
REDFUZZ_UNARY(cos)
REDFUZZ_BINARY(fmin)
REDFUZZ_BINARY(fmax)
REDFUZZ_BINARY(fmod)
REDFUZZ_BINARY(copysign)

REDFUZZ_INLINE float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
REDFUZZ_INLINE float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
REDFUZZ_INLINE double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
REDFUZZ_INLINE float rsqrtf(float x) { return 1 / sqrtf(x); }
REDFUZZ_INLINE double rsqrt(double x) { return 1 / sqrt(x); }
REDFUZZ_INLINE float powf(float x, float power) { return __builtin_powf(x, power); }
REDFUZZ_INLINE float __expf(float x) { return expf(x); }
REDFUZZ_INLINE float __logf(float x) { return logf(x); }
REDFUZZ_INLINE float __log2f(float x) { return log2f(x); }
REDFUZZ_INLINE float __frsqrt_rn(float x) { return rsqrtf(x); }
REDFUZZ_INLINE float __fsqrt_rn(float x) { return sqrtf(x); }
REDFUZZ_INLINE float __frcp_rn(float x) { return 1 / x; }
REDFUZZ_INLINE float __fdividef(float a, float b) { return a / b; }
REDFUZZ_INLINE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
REDFUZZ_INLINE double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

#define REDFUZZ_ROUNDED(name, op)                                                              \
  REDFUZZ_INLINE float __f##name##_rn(float a, float b) {                                      \
    _Pragma("clang fp contract(off)") return a op b;                                           \
  }                                                                                            \
  REDFUZZ_INLINE double __d##name##_rn(double a, double b) {                                   \
    _Pragma("clang fp contract(off)") return a op b;                                           \
  }
REDFUZZ_ROUNDED(add, +)
REDFUZZ_ROUNDED(sub, -)
REDFUZZ_ROUNDED(mul, *)
REDFUZZ_ROUNDED(div, /)

#define REDFUZZ_CLASSIFY(name)                                       \
  REDFUZZ_INLINE bool name(float x) { return __builtin_##name(x); }  \
  REDFUZZ_INLINE bool name(double x) { return __builtin_##name(x); }
REDFUZZ_CLASSIFY(isnan)
REDFUZZ_CLASSIFY(isinf)
REDFUZZ_CLASSIFY(isfinite)
REDFUZZ_CLASSIFY(signbit)

// The GPU has no instruction for these two in double precision, and LLVM no expansion.
REDFUZZ_INLINE double exp(double x) {
  const double clamped = x < -800 ? -800 : x > 800 ? 800 : x;
  const double twos = x == x ? rint(clamped * 0x1.71547652b82fep0) : 0;
  const double rest = fma(twos, -0x1.abc9e3b39803fp-56, fma(twos, -0x1.62e42fefa39efp-1, clamped));
  double series = 1;
#pragma unroll
  for (int n = 14; n > 0; --n) series = fma(series, rest * (1.0 / n), 1.0);
  return __builtin_ldexp(series, int(twos));
}
REDFUZZ_INLINE double log(double x) {
  int twos;
  double fraction = __builtin_frexp(x, &twos);
  const bool low = fraction < 0x1.6a09e667f3bcdp-1;
  fraction = low ? 2 * fraction : fraction;
  const double z = (fraction - 1) / (fraction + 1);  // log(fraction) = 2 atanh(z)
  double series = 0;
#pragma unroll
  for (int n = 23; n > 0; n -= 2) series = fma(series, z * z, 2.0 / n);
  const double result = fma(double(twos - low), 0x1.62e42fefa39efp-1, z * series);
  const double infinity = __builtin_inf();
  return x == 0 ? -infinity : x < 0 ? __builtin_nan("") : x == infinity ? x : result;
}
REDFUZZ_INLINE float tanhf(float x) {
  return fabsf(x) < 0x1p-13f ? x : float(1 - 2 / (exp(2.0 * x) + 1));
}
REDFUZZ_INLINE float log1pf(float x) { return fabsf(x) < 0x1p-25f ? x : float(log(1.0 + x)); }

REDFUZZ_INLINE double exp2(double x) {
  const double whole = fabs(x) < 2000 ? rint(x) : 0;
  return __builtin_ldexp(exp((x - whole) * 0x1.62e42fefa39efp-1), int(whole));
}
REDFUZZ_INLINE double log2(double x) { return log(x) * 0x1.71547652b82fep0; }
REDFUZZ_INLINE double log1p(double x) {
  const double kept = (1 + x) - 1;
  return kept == 0 ? x : kept == x ? log(1 + x) : log(1 + x) * (x / kept);
}
REDFUZZ_INLINE double pow(double x, double power) {
  const double size = power == 2 ? x * x : exp(power * log(fabs(x)));
  const double negative = trunc(power) != power ? __builtin_nan("") : fmod(power, 2.0) ? -size : size;
  return power == 0 || x == 1 ? 1 : x < 0 ? negative : size;
}
REDFUZZ_INLINE float pow(float x, float power) { return powf(x, power); }
REDFUZZ_INLINE float pow(float x, int power) { return powf(x, power); }
REDFUZZ_INLINE float tanh(float x) { return tanhf(x); }
REDFUZZ_INLINE float expm1f(float x) { return fabsf(x) < 0x1p-25f ? x : float(exp(double(x)) - 1); }
REDFUZZ_INLINE float hypotf(float a, float b) { return sqrt(double(a) * a + double(b) * b); }
REDFUZZ_INLINE float ldexpf(float x, int twos) { return __builtin_ldexpf(x, twos); }
REDFUZZ_INLINE double ldexp(double x, int twos) { return __builtin_ldexp(x, twos); }
REDFUZZ_INLINE float __powf(float x, float power) { return powf(x, power); }
REDFUZZ_INLINE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
REDFUZZ_INLINE int __float2int_rn(float x) { return rintf(x); }
REDFUZZ_INLINE int __float2int_rz(float x) { return x; }
REDFUZZ_INLINE float __int2float_rn(int x) { return x; }
REDFUZZ_INLINE float __uint2float_rn(unsigned x) { return x; }
REDFUZZ_INLINE float __double2float_rn(double x) { return x; }

REDFUZZ_INLINE int abs(int x) { return __builtin_abs(x); }
REDFUZZ_INLINE long abs(long x) { return __builtin_labs(x); }
REDFUZZ_INLINE long long abs(long long x) { return __builtin_llabs(x); }
REDFUZZ_INLINE float abs(float x) { return fabsf(x); }
REDFUZZ_INLINE double abs(double x) { return fabs(x); }

#define REDFUZZ_EXTREME(name, op)                                         \
  template <class A, class B>                                             \
  constexpr auto name(A a, B b) -> decltype(a + b) {                      \
    using T = decltype(a + b);                                            \
    if constexpr (__is_integral(T)) {                                     \
      return __builtin_elementwise_##name(T(a), T(b));                    \
    } else {                                                              \
      return T(a) op T(b) ? T(a) : T(b);                                  \
    }                                                                     \
  }                                                                       \
  REDFUZZ_INLINE float name(float a, float b) { return f##name(a, b); }   \
  REDFUZZ_INLINE double name(double a, double b) { return f##name(a, b); }
REDFUZZ_EXTREME(min, <)
REDFUZZ_EXTREME(max, >)

// The macros of <float.h>, <limits.h> and <math.h>, which ROCm's headers bring in. The last would
// triple the time of a compile.
#include <float.h>
#include <limits.h>
#define INFINITY (__builtin_inff ())
#define HUGE_VALF (__builtin_huge_valf ())
#define HUGE_VAL (__builtin_huge_val ())
#define NAN (__builtin_nanf (""))
