// The PTX instructions that a kernel may have inline. cuda_ptx.cpp turns each `asm` into a call of one of these.
#pragma once

namespace __sim::ptx {

// A constraint takes only an operand of its register's size and kind.
#define SHADEPORT_CONSTRAINT(letter, bytes, isFloat)                               \
  template <class T>                                                               \
  T&& letter(T&& operand) {                                                        \
    using Value = decltype(+operand);                                              \
    static_assert(sizeof(T) == (bytes) && __is_floating_point(Value) == (isFloat), \
                  "an asm operand does not match its constraint");                 \
    return static_cast<T&&>(operand);                                              \
  }
SHADEPORT_CONSTRAINT(h, 2, false)
SHADEPORT_CONSTRAINT(r, 4, false)
SHADEPORT_CONSTRAINT(l, 8, false)
SHADEPORT_CONSTRAINT(f, 4, true)
SHADEPORT_CONSTRAINT(d, 8, true)

using Half = unsigned short;

// A long double holds any sum of a half and a product of two that does not overflow, so each result is rounded once.
inline long double valueOf(Half bits) {
  const int exponent = bits >> 10 & 31, digits = bits & 1023;
  const float size = exponent == 31  ? (digits ? __builtin_nanf("") : __builtin_inff())
                     : exponent == 0 ? digits * 0x1p-24f
                                     : (1024 + digits) * 0x1p-25f * float(1 << exponent);
  return bits & 0x8000 ? -size : size;
}

inline Half rounded(long double x, bool towardsZero = false) {
  if (x != x) return 0x7FFF;
  const Half sign = __builtin_signbitl(x) ? 0x8000 : 0;
  const long double size = __builtin_fabsl(x);
  if (size >= 65536) return sign | (towardsZero && !__builtin_isinf(size) ? 0x7BFF : 0x7C00);
  const int exponent = size < 0x1p-14L ? -14 : __builtin_ilogbl(size);
  const long double digits = __builtin_ldexpl(size, 10 - exponent);
  return sign | (((exponent + 14) << 10) + int(towardsZero ? digits : __builtin_rintl(digits)));
}

inline void cvt_f32_f16(float& result, Half a) { result = float(valueOf(a)); }
inline void cvt_rn_f16_f32(Half& result, float a) { result = rounded(a); }
inline void cvt_rz_f16_f32(Half& result, float a) { result = rounded(a, true); }
inline void cvt_rn_f16_f64(Half& result, double a) { result = rounded(a); }
inline void add_rn_f16(Half& result, Half a, Half b) { result = rounded(valueOf(a) + valueOf(b)); }
inline void sub_rn_f16(Half& result, Half a, Half b) { result = rounded(valueOf(a) - valueOf(b)); }
inline void mul_rn_f16(Half& result, Half a, Half b) { result = rounded(valueOf(a) * valueOf(b)); }
inline void fma_rn_f16(Half& result, Half a, Half b, Half c) { result = rounded(valueOf(a) * valueOf(b) + valueOf(c)); }

#define SHADEPORT_PAIRED(name)                      \
  template <class... Pairs>                         \
  void name##x2(unsigned& result, Pairs... pairs) { \
    Half low, high;                                 \
    name(low, Half(pairs)...);                      \
    name(high, Half(pairs >> 16)...);               \
    result = unsigned(high) << 16 | low;            \
  }
SHADEPORT_PAIRED(add_rn_f16)
SHADEPORT_PAIRED(sub_rn_f16)
SHADEPORT_PAIRED(mul_rn_f16)
SHADEPORT_PAIRED(fma_rn_f16)

inline void mov_u64(unsigned long long& result, unsigned long long a) { result = a; }
/// It only ever goes forwards.
inline unsigned long long globaltimer() {
  static unsigned long long now = 0;
  return now += 32;
}

}  // namespace __sim::ptx
