// CUDA's math functions and arithmetic intrinsics.
#pragma once

namespace __cuda {

// Each comes as C's `sinf` and `sin`, and as the C++ overload of `sin` for float.
#define SHADEPORT_UNARY_AS(name, single, twice)    \
  inline float name##f(float x) { return single; } \
  inline float name(float x) { return single; }    \
  inline double name(double x) { return twice; }
#define SHADEPORT_UNARY(name) SHADEPORT_UNARY_AS(name, __builtin_##name##f(x), __builtin_##name(x))
#define SHADEPORT_DERIVED(name, inDouble) SHADEPORT_UNARY_AS(name, float(inDouble), inDouble)
#define SHADEPORT_BINARY_WITH(name, Single, Twice)                              \
  inline float name##f(float x, Single y) { return __builtin_##name##f(x, y); } \
  inline float name(float x, Single y) { return __builtin_##name##f(x, y); }    \
  inline double name(double x, Twice y) { return __builtin_##name(x, y); }
#define SHADEPORT_BINARY(name) SHADEPORT_BINARY_WITH(name, float, double)
#define SHADEPORT_CLASSIFY(name)                            \
  inline bool name(float x) { return __builtin_##name(x); } \
  inline bool name(double x) { return __builtin_##name(x); }

// clang-format off
SHADEPORT_UNARY(sin) SHADEPORT_UNARY(cos) SHADEPORT_UNARY(tan)
SHADEPORT_UNARY(asin) SHADEPORT_UNARY(acos) SHADEPORT_UNARY(atan)
SHADEPORT_UNARY(sinh) SHADEPORT_UNARY(cosh) SHADEPORT_UNARY(tanh)
SHADEPORT_UNARY(asinh) SHADEPORT_UNARY(acosh) SHADEPORT_UNARY(atanh)
SHADEPORT_UNARY(exp) SHADEPORT_UNARY(exp2) SHADEPORT_UNARY(expm1)
SHADEPORT_UNARY(log) SHADEPORT_UNARY(log2) SHADEPORT_UNARY(log10) SHADEPORT_UNARY(log1p) SHADEPORT_UNARY(logb)
SHADEPORT_UNARY(sqrt) SHADEPORT_UNARY(cbrt) SHADEPORT_UNARY(fabs)
SHADEPORT_UNARY(erf) SHADEPORT_UNARY(erfc) SHADEPORT_UNARY(tgamma) SHADEPORT_UNARY(lgamma)
SHADEPORT_UNARY(floor) SHADEPORT_UNARY(ceil) SHADEPORT_UNARY(trunc)
SHADEPORT_UNARY(round) SHADEPORT_UNARY(rint) SHADEPORT_UNARY(nearbyint)
SHADEPORT_BINARY(pow) SHADEPORT_BINARY(atan2) SHADEPORT_BINARY(hypot)
SHADEPORT_BINARY(fmod) SHADEPORT_BINARY(remainder) SHADEPORT_BINARY(fdim)
SHADEPORT_BINARY(fmin) SHADEPORT_BINARY(fmax) SHADEPORT_BINARY(copysign) SHADEPORT_BINARY(nextafter)
SHADEPORT_BINARY_WITH(ldexp, int, int) SHADEPORT_BINARY_WITH(scalbn, int, int)
SHADEPORT_BINARY_WITH(frexp, int*, int*) SHADEPORT_BINARY_WITH(modf, float*, double*)
SHADEPORT_DERIVED(rsqrt, 1 / __builtin_sqrt(x))
SHADEPORT_DERIVED(exp10, __builtin_pow(10, x))
SHADEPORT_DERIVED(sinpi, __builtin_sin(3.141592653589793 * __builtin_fmod(x, 2)))
SHADEPORT_DERIVED(cospi, __builtin_cos(3.141592653589793 * __builtin_fmod(x, 2)))
SHADEPORT_CLASSIFY(isnan) SHADEPORT_CLASSIFY(isinf) SHADEPORT_CLASSIFY(isfinite) SHADEPORT_CLASSIFY(signbit)

inline float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
// clang-format on
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline int ilogbf(float x) { return __builtin_ilogbf(x); }
inline void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
inline float fdividef(float a, float b) { return a / b; }

// Mixed signedness compares as unsigned.
#define SHADEPORT_MIN_MAX_OF(Result, A, B)                                              \
  inline Result min(A a, B b) { return (Result)a < (Result)b ? (Result)a : (Result)b; } \
  inline Result max(A a, B b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }
#define SHADEPORT_INTEGER(T)                               \
  SHADEPORT_MIN_MAX_OF(T, T, T)                            \
  SHADEPORT_MIN_MAX_OF(unsigned T, unsigned T, unsigned T) \
  SHADEPORT_MIN_MAX_OF(unsigned T, T, unsigned T)          \
  SHADEPORT_MIN_MAX_OF(unsigned T, unsigned T, T)          \
  inline T abs(T x) { return x < 0 ? (T)(0 - (unsigned T)x) : x; }
SHADEPORT_INTEGER(int)
SHADEPORT_INTEGER(long)
SHADEPORT_INTEGER(long long)
#define SHADEPORT_FLOAT_MIN_MAX(Result, A, B)                        \
  inline Result min(A a, B b) { return fmin(Result(a), Result(b)); } \
  inline Result max(A a, B b) { return fmax(Result(a), Result(b)); }
SHADEPORT_FLOAT_MIN_MAX(float, float, float)
SHADEPORT_FLOAT_MIN_MAX(double, double, double)
SHADEPORT_FLOAT_MIN_MAX(double, float, double)
SHADEPORT_FLOAT_MIN_MAX(double, double, float)
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }
inline long long llabs(long long x) { return abs(x); }
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }

// The simulator never fuses, so the intrinsics that round to nearest are the plain operators.
#define SHADEPORT_ROUNDED(prefix, T)                  \
  inline T prefix##add_rn(T a, T b) { return a + b; } \
  inline T prefix##sub_rn(T a, T b) { return a - b; } \
  inline T prefix##mul_rn(T a, T b) { return a * b; } \
  inline T prefix##div_rn(T a, T b) { return a / b; } \
  inline T prefix##rcp_rn(T x) { return 1 / x; }      \
  inline T prefix##sqrt_rn(T x) { return sqrt(x); }
SHADEPORT_ROUNDED(__f, float)
SHADEPORT_ROUNDED(__d, double)
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __powf(float x, float y) { return exp2f(y * log2f(x)); }
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __tanf(float x) { return tanf(x); }
inline float __expf(float x) { return expf(x); }
inline float __exp10f(float x) { return exp10f(x); }
inline float __logf(float x) { return logf(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __log10f(float x) { return log10f(x); }

inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
inline double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline double __hiloint2double(int high, int low) {
  return __sim::fromBits<double>(__sim::toBits(high) << 32 | unsigned(low));
}

// These conversions saturate, and turn NaN into zero.
#define SHADEPORT_TO_INTEGER(mode, rounding)                                                 \
  inline int __float2int_##mode(float x) {                                                   \
    return isnan(x) ? 0 : int(fmin(fmax(rounding(double(x)), -2147483648.0), 2147483647.0)); \
  }                                                                                          \
  inline unsigned __float2uint_##mode(float x) { return unsigned(fmin(fmax(rounding(double(x)), 0.0), 4294967295.0)); }
SHADEPORT_TO_INTEGER(rn, rint)
SHADEPORT_TO_INTEGER(rz, trunc)
SHADEPORT_TO_INTEGER(ru, ceil)
SHADEPORT_TO_INTEGER(rd, floor)
inline float __int2float_rn(int x) { return float(x); }
inline float __uint2float_rn(unsigned x) { return float(x); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
inline unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
inline int __mulhi(int a, int b) { return int(long(a) * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return unsigned((unsigned long)a * b >> 32); }
inline long long __mul64hi(long long a, long long b) { return (long long)(__int128(a) * b >> 64); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned long long)((unsigned __int128)a * b >> 64);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return unsigned(((unsigned long)high << 32 | low) << (shift & 31) >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return unsigned(((unsigned long)high << 32 | low) >> (shift & 31));
}
inline int __dp4a(const char4& a, const char4& b, int sum) {
  return int(unsigned(sum) + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w));
}
inline unsigned __dp4a(const uchar4& a, const uchar4& b, unsigned sum) {
  return sum + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}
inline int __dp4a(int a, int b, int sum) { return __dp4a(__sim::fromBits<char4>(a), __sim::fromBits<char4>(b), sum); }
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  return __dp4a(__sim::fromBits<uchar4>(a), __sim::fromBits<uchar4>(b), sum);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const unsigned long bytes = (unsigned long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

/// The position of the `offset`th set bit, counting up or down from bit `base`; all ones when there is none.
inline unsigned __fns(unsigned mask, unsigned base, int offset, SHADEPORT_LINE) {
  const auto call = SHADEPORT_CALL("__fns");
  if (base > 31) shadeport_fail(&call, "was given a base above 31");
  if (offset == 0) return __sim::has(mask, base) ? base : ~0u;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned bit = base; bit < 32; bit += step) {
    if (__sim::has(mask, bit) && (offset -= step) == 0) return bit;
  }
  return ~0u;
}

}  // namespace __cuda
