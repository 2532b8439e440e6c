// Numeric constants. They are macros in Metal too, so a variable cannot take one's name.
#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF INFINITY
#define HUGE_VALH half(INFINITY)
#define MAXFLOAT 0x1.fffffep127f
#define MAXHALF 0x1.ffcp15h
#define FLT_MAX MAXFLOAT
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define HALF_MAX MAXHALF
#define HALF_MIN 0x1p-14h
#define HALF_EPSILON 0x1p-10h
#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615ul
#define M_E_F 2.718281828f
#define M_LOG2E_F 1.442695041f
#define M_LOG10E_F 0.434294482f
#define M_LN2_F 0.693147181f
#define M_LN10_F 2.302585093f
#define M_PI_F 3.141592654f
#define M_PI_2_F 1.570796327f
#define M_PI_4_F 0.785398163f
#define M_1_PI_F 0.318309886f
#define M_2_PI_F 0.636619772f
#define M_2_SQRTPI_F 1.128379167f
#define M_SQRT2_F 1.414213562f
#define M_SQRT1_2_F 0.707106781f

namespace metal {

template <class T>
struct numeric_limits;

#define SHADEPORT_LIMITS(T, smallest, mostNegative, largest, step, endless) \
  template <>                                                               \
  struct numeric_limits<T> {                                                \
    static constexpr T min() { return smallest; }                           \
    static constexpr T lowest() { return mostNegative; }                    \
    static constexpr T max() { return largest; }                            \
    static constexpr T epsilon() { return step; }                           \
    static constexpr T infinity() { return endless; }                       \
  };
#define SHADEPORT_INTEGER_LIMITS(T, prefix)                           \
  SHADEPORT_LIMITS(T, prefix##_MIN, prefix##_MIN, prefix##_MAX, 0, 0) \
  SHADEPORT_LIMITS(u##T, 0, 0, U##prefix##_MAX, 0, 0)
SHADEPORT_LIMITS(float, FLT_MIN, -FLT_MAX, FLT_MAX, FLT_EPSILON, HUGE_VALF)
SHADEPORT_LIMITS(half, HALF_MIN, -HALF_MAX, HALF_MAX, HALF_EPSILON, HUGE_VALH)
SHADEPORT_INTEGER_LIMITS(char, CHAR)
SHADEPORT_INTEGER_LIMITS(short, SHRT)
SHADEPORT_INTEGER_LIMITS(int, INT)
SHADEPORT_INTEGER_LIMITS(long, LONG)

}  // namespace metal
