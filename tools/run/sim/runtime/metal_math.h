// Math, common, geometric and relational functions. As in Metal they are overloads and not templates, so a scalar
// argument widens to a vector, and a mix of scalar types is ambiguous.
#pragma once

// `SHADEPORT_MAP2(T, R, name, expression)` defines `name` for `T` and its vectors, giving `R` and its vectors.
#define SHADEPORT_WIDTHS(APPLY, ...) APPLY(2, __VA_ARGS__) APPLY(3, __VA_ARGS__) APPLY(4, __VA_ARGS__)
#define SHADEPORT_WIDEN(Width, R, name, parameters, arguments) \
  inline R##Width name parameters {                            \
    constexpr int N = Width;                                   \
    SHADEPORT_EACH(R##Width, name arguments)                   \
  }
#define SHADEPORT_WIDEN1(N, T, R, name) SHADEPORT_WIDEN(N, R, name, (T##N x), (x.e[i]))
#define SHADEPORT_WIDEN2(N, T, U, R, name) SHADEPORT_WIDEN(N, R, name, (T##N x, U##N y), (x.e[i], y.e[i]))
#define SHADEPORT_WIDEN3(N, T, U, name) SHADEPORT_WIDEN(N, T, name, (T##N x, T##N y, U##N z), (x.e[i], y.e[i], z.e[i]))
#define SHADEPORT_WIDEN_OUT(N, T, U, name) SHADEPORT_WIDEN(N, T, name, (T##N x, thread U##N & out), (x.e[i], out.e[i]))
#define SHADEPORT_MAP1(T, R, name, ...)         \
  inline R name(T x) { return R(__VA_ARGS__); } \
  SHADEPORT_WIDTHS(SHADEPORT_WIDEN1, T, R, name)
#define SHADEPORT_MAP2(T, R, name, ...)              \
  inline R name(T x, T y) { return R(__VA_ARGS__); } \
  SHADEPORT_WIDTHS(SHADEPORT_WIDEN2, T, T, R, name)
#define SHADEPORT_MAP3(T, name, ...)                      \
  inline T name(T x, T y, T z) { return T(__VA_ARGS__); } \
  SHADEPORT_WIDTHS(SHADEPORT_WIDEN3, T, T, name)
#define SHADEPORT_MAP_OUT(T, U, name, ...)                       \
  inline T name(T x, thread U& out) { return T((__VA_ARGS__)); } \
  SHADEPORT_WIDTHS(SHADEPORT_WIDEN_OUT, T, U, name)

#define SHADEPORT_LIBM1(T, name) SHADEPORT_MAP1(T, T, name, __builtin_##name##f(x))
#define SHADEPORT_LIBM2(T, name) SHADEPORT_MAP2(T, T, name, __builtin_##name##f(x, y))
#define SHADEPORT_OF_THREE(T, minimum, maximum, median) \
  SHADEPORT_MAP3(T, minimum##3, min(x, min(y, z)))      \
  SHADEPORT_MAP3(T, maximum##3, max(x, max(y, z)))      \
  SHADEPORT_MAP3(T, median##3, max(min(x, y), min(max(x, y), z)))

namespace __sim {

/// What a function gives where the specification leaves its result undefined.
enum { kUndefined = 0x5A };

inline float halfTurns(float x) { return 0x1.921fb6p1f * __builtin_fmodf(x, 2); }
template <class T>
T belowOne(T x) {
  return x >= 1 ? T(sizeof(T) == 2 ? 0x1.ffcp-1f : 0x1.fffffep-1f) : x;
}
/// A half is rounded from a float, so a float that is a tie for that must lean to the side of the exact result.
template <class T>
float fused(T x, T y, T z) {
  const float sum = __builtin_fmaf(x, y, z);
  if (sizeof(T) != 2 || (__builtin_bit_cast(unsigned, sum) & 1) != 0) return sum;
  const float product = float(x) * float(y);
  const float lost =
      __builtin_fabsf(product) < __builtin_fabsf(z) ? product - (sum - float(z)) : float(z) - (sum - product);
  return lost < 0 || lost > 0 ? __builtin_nextafterf(sum, __builtin_copysignf(0x1p127f, lost)) : sum;
}
inline float hermite(float t) { return t * t * (3 - 2 * t); }

}  // namespace __sim

// clang-format off
#define SHADEPORT_MATH(T)                                                                                          \
  SHADEPORT_LIBM1(T, sin) SHADEPORT_LIBM1(T, cos) SHADEPORT_LIBM1(T, tan)                                          \
  SHADEPORT_LIBM1(T, asin) SHADEPORT_LIBM1(T, acos) SHADEPORT_LIBM1(T, atan) SHADEPORT_LIBM2(T, atan2)             \
  SHADEPORT_LIBM1(T, sinh) SHADEPORT_LIBM1(T, cosh) SHADEPORT_LIBM1(T, tanh)                                       \
  SHADEPORT_LIBM1(T, asinh) SHADEPORT_LIBM1(T, acosh) SHADEPORT_LIBM1(T, atanh)                                    \
  SHADEPORT_LIBM1(T, exp) SHADEPORT_LIBM1(T, exp2) SHADEPORT_LIBM2(T, pow) SHADEPORT_LIBM1(T, sqrt)                \
  SHADEPORT_LIBM1(T, log) SHADEPORT_LIBM1(T, log2) SHADEPORT_LIBM1(T, log10)                                       \
  SHADEPORT_LIBM1(T, floor) SHADEPORT_LIBM1(T, ceil) SHADEPORT_LIBM1(T, trunc)                                     \
  SHADEPORT_LIBM1(T, round) SHADEPORT_LIBM1(T, rint) SHADEPORT_LIBM1(T, fabs)                                      \
  SHADEPORT_LIBM2(T, fmin) SHADEPORT_LIBM2(T, fmax) SHADEPORT_LIBM2(T, fmod)                                       \
  SHADEPORT_LIBM2(T, fdim) SHADEPORT_LIBM2(T, copysign)                                                            \
  SHADEPORT_MAP1(T, T, abs, fabs(x))                                                                               \
  SHADEPORT_MAP1(T, T, rsqrt, 1 / __builtin_sqrtf(x))                                                              \
  SHADEPORT_MAP1(T, T, exp10, __builtin_powf(10, x))                                                               \
  SHADEPORT_MAP1(T, T, sinpi, __builtin_sinf(__sim::halfTurns(x)))                                                 \
  SHADEPORT_MAP1(T, T, cospi, __builtin_cosf(__sim::halfTurns(x)))                                                 \
  SHADEPORT_MAP1(T, T, tanpi, __builtin_tanf(__sim::halfTurns(x)))                                                 \
  SHADEPORT_MAP1(T, T, fract, __sim::belowOne(T(x - floor(x))))                                                    \
  SHADEPORT_MAP1(T, int, ilogb, __builtin_ilogbf(x))                                                               \
  SHADEPORT_MAP2(T, T, powr, x < 0 ? __builtin_nanf("") : __builtin_powf(x, y))                                    \
  SHADEPORT_MAP2(T, T, divide, x / y)                                                                              \
  SHADEPORT_MAP2(T, T, min, fmin(x, y))                                                                            \
  SHADEPORT_MAP2(T, T, max, fmax(x, y))                                                                            \
  SHADEPORT_MAP3(T, fma, __sim::fused(x, y, z))                                                                    \
  SHADEPORT_MAP3(T, clamp, y > z ? T(int(__sim::kUndefined)) : fmin(fmax(x, y), z))                                                  \
  SHADEPORT_MAP1(T, T, saturate, clamp(x, T(0), T(1)))                                                             \
  SHADEPORT_OF_THREE(T, min, max, median)                                                                          \
  SHADEPORT_OF_THREE(T, fmin, fmax, fmedian)                                                                       \
  SHADEPORT_MAP_OUT(T, int, frexp, __builtin_frexpf(x, &out))                                                      \
  SHADEPORT_MAP_OUT(T, T, modf, out = trunc(x), __builtin_copysignf(__builtin_isinf(float(x)) ? 0 : x - out, x))   \
  SHADEPORT_MAP_OUT(T, T, sincos, out = cos(x), sin(x))                                                            \
  inline T ldexp(T x, int y) { return T(__builtin_ldexpf(x, y)); }                                                 \
  SHADEPORT_WIDTHS(SHADEPORT_WIDEN2, T, int, T, ldexp)

#define SHADEPORT_COMMON(T)                                                          \
  SHADEPORT_MAP1(T, T, sign, x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0))       \
  SHADEPORT_MAP2(T, T, step, y < x ? 0 : 1)                                          \
  SHADEPORT_MAP3(T, mix, x + (y - x) * z)                                            \
  SHADEPORT_MAP3(T, smoothstep, x < y ? __sim::hermite(saturate(T((z - x) / (y - x)))) : int(__sim::kUndefined)) \
  SHADEPORT_MAP1(T, bool, isnan, x != x)                                             \
  SHADEPORT_MAP1(T, bool, isinf, __builtin_isinf(float(x)))                          \
  SHADEPORT_MAP1(T, bool, isfinite, __builtin_isfinite(float(x)))                    \
  SHADEPORT_MAP1(T, bool, isnormal, isfinite(x) && fabs(x) >= (sizeof(T) == 2 ? 0x1p-14f : 0x1p-126f)) \
  SHADEPORT_MAP1(T, bool, signbit, as_type<int>(float(x)) < 0)                       \
  SHADEPORT_MAP2(T, bool, isordered, x == x && y == y)                               \
  SHADEPORT_MAP2(T, bool, isunordered, x != x || y != y)                             \
  inline T##3 cross(T##3 a, T##3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
// clang-format on

// The geometric functions have no scalar forms. Unlike GLSL's, Metal's `reflect` is specified to normalise `n`.
#define SHADEPORT_DOT(N, T)                                                                           \
  inline T dot(T##N a, T##N b) {                                                                      \
    T sum = a.e[0] * b.e[0];                                                                          \
    for (int i = 1; i < N; ++i) sum += a.e[i] * b.e[i];                                               \
    return sum;                                                                                       \
  }                                                                                                   \
  inline T length_squared(T##N a) { return dot(a, a); }                                               \
  inline T distance_squared(T##N a, T##N b) { return dot(a - b, a - b); }                             \
  inline T##N faceforward(T##N n, T##N i, T##N reference) { return dot(reference, i) < 0 ? +n : -n; } \
  inline T##N reflect(T##N i, T##N n) { return i - 2 * dot(n, i) / dot(n, n) * n; }                   \
  inline T##N refract(T##N i, T##N n, T eta) {                                                        \
    const T k = 1 - eta * eta * (1 - dot(n, i) * dot(n, i));                                          \
    return k < 0 ? T##N(0) : eta * i - (eta * dot(n, i) + sqrt(k)) * n;                               \
  }
#define SHADEPORT_LENGTH(N, T)                                \
  inline T length(T##N a) { return sqrt(dot(a, a)); }         \
  inline T distance(T##N a, T##N b) { return length(a - b); } \
  inline T##N normalize(T##N a) { return a / length(a); }

#define SHADEPORT_SELECT(T)                               \
  inline T select(T x, T y, bool z) { return z ? y : x; } \
  SHADEPORT_WIDTHS(SHADEPORT_WIDEN3, T, bool, select)
#define SHADEPORT_ALL_ANY(N, unused) \
  inline bool any(bool##N x) {       \
    for (int i = 0; i < N; ++i) {    \
      if (x.e[i]) return true;       \
    }                                \
    return false;                    \
  }                                  \
  inline bool all(bool##N x) { return !any(!x); }

namespace metal {

inline namespace __single {
SHADEPORT_MATH(float)
}
SHADEPORT_MATH(half)
SHADEPORT_FLOAT_TYPES(SHADEPORT_COMMON)
SHADEPORT_WIDTHS(SHADEPORT_DOT, float)
SHADEPORT_WIDTHS(SHADEPORT_DOT, half)
inline namespace __single {
SHADEPORT_WIDTHS(SHADEPORT_LENGTH, float)
}
SHADEPORT_WIDTHS(SHADEPORT_LENGTH, half)

// Only single precision has these variants. Here both are precise.
namespace precise {
using namespace __single;
}
namespace fast {
using namespace __single;
}

SHADEPORT_SELECT(bool)
SHADEPORT_FLOAT_TYPES(SHADEPORT_SELECT)
SHADEPORT_INTEGER_TYPES(SHADEPORT_SELECT)
inline bool any(bool x) { return x; }
inline bool all(bool x) { return x; }
SHADEPORT_WIDTHS(SHADEPORT_ALL_ANY, )

}  // namespace metal
