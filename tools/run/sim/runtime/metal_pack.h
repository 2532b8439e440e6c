// Packing and unpacking of normalised numbers.
#pragma once

namespace __sim {

/// The fields' widths, from the least significant.
template <bool Signed, int... Bits>
struct Normalised {
  static constexpr int N = sizeof...(Bits);
  using Floats = Vector<float, N>;

  static uint pack(Floats values) {
    uint word = 0, offset = 0, i = 0;
    ((word |= encode(values.e[i++], Bits) << offset, offset += Bits), ...);
    return word;
  }

  static Floats unpack(uint word) {
    Floats values{};
    uint i = 0;
    ((values.e[i++] = decode(word, Bits), word >>= Bits), ...);
    return values;
  }

  static uint encode(float value, uint bits) {
    const float clamped = value != value ? 0 : metal::clamp(value, Signed ? -1.f : 0.f, 1.f);
    return int(metal::rint(clamped * lowBits(bits - Signed))) & lowBits(bits);
  }

  static float decode(uint word, uint bits) {
    const float field = Signed ? metal::extract_bits(int(word), 0, bits) : int(word & lowBits(bits));
    return metal::max(field / lowBits(bits - Signed), -1.f);
  }
};

inline float4 toSrgb(float4 c) {
  const float3 curved = 1.055f * metal::pow(c.rgb, 1 / 2.4f) - 0.055f;
  return float4(metal::select(curved, 12.92f * c.rgb, c.rgb < 0.0031308f), c.a);
}

inline float4 fromSrgb(float4 c) {
  const float3 curved = metal::pow((c.rgb + 0.055f) / 1.055f, 2.4f);
  return float4(metal::select(curved, c.rgb / 12.92f, c.rgb <= 0.04045f), c.a);
}

}  // namespace __sim

#define SHADEPORT_PACK(T, N, Word, format, ...)                                                            \
  inline Word pack_##T##_to_##format(T##N x) { return __sim::Normalised<__VA_ARGS__>::pack(float##N(x)); } \
  inline T##N unpack_##format##_to_##T(Word x) { return T##N(__sim::Normalised<__VA_ARGS__>::unpack(x)); }
#define SHADEPORT_PACKS(T)                                                                                     \
  SHADEPORT_PACK(T, 4, uint, unorm4x8, false, 8, 8, 8, 8)                                                      \
  SHADEPORT_PACK(T, 4, uint, snorm4x8, true, 8, 8, 8, 8)                                                       \
  SHADEPORT_PACK(T, 2, uint, unorm2x16, false, 16, 16)                                                         \
  SHADEPORT_PACK(T, 2, uint, snorm2x16, true, 16, 16)                                                          \
  SHADEPORT_PACK(T, 4, uint, unorm10a2, false, 10, 10, 10, 2)                                                  \
  SHADEPORT_PACK(T, 3, ushort, unorm565, false, 5, 6, 5)                                                       \
  inline uint pack_##T##_to_srgb_unorm4x8(T##4 x) { return pack_float_to_unorm4x8(__sim::toSrgb(float4(x))); } \
  inline T##4 unpack_unorm4x8_srgb_to_##T(uint x) { return T##4(__sim::fromSrgb(unpack_unorm4x8_to_float(x))); }

namespace metal {

SHADEPORT_PACKS(float)
SHADEPORT_PACKS(half)

}  // namespace metal
