// The texture types, each with just the member functions that the specification lists, but for sparse ones.
#pragma once

#include "metal_texture_unit.h"

// A parenthesised argument is a run of parameters that only some types have. The members' bodies use `layer`, `face`
// and `offset`; where one is no parameter, the constant of that name in the base class stands in.
#define SHADEPORT_OPEN(...) __VA_ARGS__
#define SHADEPORT_AT __sim::Line at = __sim::Line(__builtin_LINE())
#define SHADEPORT_UNIT(name, ...) \
  __sim::TextureCall(__handle, kDimension, kIsArray, __sim::kNumbers<T>, name, at, ##__VA_ARGS__)
#define SHADEPORT_NEEDS(condition, what) static_assert(condition, "this needs " what)

#define SHADEPORT_LOOKUP(name, Result, parameters, ...)                                         \
  Result name(sampler s, SHADEPORT_OPEN parameters, SHADEPORT_AT) const {                       \
    SHADEPORT_NEEDS(A == access::sample && sizeof(T) <= 4, "access::sample");                   \
    return __sim::fromTexel<Result, T>(                                                         \
        SHADEPORT_UNIT(#name).sample(s, __sim::lookupOf(coord, layer, offset, ##__VA_ARGS__))); \
  }
#define SHADEPORT_LOOKUP_OPTIONS(name, Result, Gradient, before, after, ...)                                      \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before SHADEPORT_OPEN after), ##__VA_ARGS__)                     \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before, bias a SHADEPORT_OPEN after), a, ##__VA_ARGS__)          \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before, level a SHADEPORT_OPEN after), a, ##__VA_ARGS__)         \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before, Gradient a SHADEPORT_OPEN after), a, ##__VA_ARGS__)      \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before, min_lod_clamp a SHADEPORT_OPEN after), a, ##__VA_ARGS__) \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before, bias a, min_lod_clamp b SHADEPORT_OPEN after), a, b,     \
                   ##__VA_ARGS__)                                                                                 \
  SHADEPORT_LOOKUP(name, Result, (SHADEPORT_OPEN before, Gradient a, min_lod_clamp b SHADEPORT_OPEN after), a, b, \
                   ##__VA_ARGS__)
#define SHADEPORT_GATHER(name, parameters, channel, ...)                                                 \
  Colour name(sampler s, SHADEPORT_OPEN parameters, SHADEPORT_AT) const {                                \
    SHADEPORT_NEEDS(A == access::sample && sizeof(T) <= 4, "access::sample");                            \
    return __sim::fromTexel<Colour, T>(                                                                  \
        SHADEPORT_UNIT(#name).gather(s, __sim::lookupOf(coord, layer, offset, ##__VA_ARGS__), channel)); \
  }
#define SHADEPORT_COLOUR_LOOKUPS(Gradient, before, after)           \
  SHADEPORT_LOOKUP_OPTIONS(sample, Colour, Gradient, before, after) \
  SHADEPORT_GATHER(gather, (SHADEPORT_OPEN before SHADEPORT_OPEN after, component c = component::x), c)
#define SHADEPORT_DEPTH_LOOKUPS(Gradient, before, after)                                                        \
  SHADEPORT_LOOKUP_OPTIONS(sample, T, Gradient, before, after)                                                  \
  SHADEPORT_LOOKUP_OPTIONS(sample_compare, T, Gradient, (SHADEPORT_OPEN before, float reference), after,        \
                           __sim::Reference{reference})                                                         \
  SHADEPORT_GATHER(gather, (SHADEPORT_OPEN before SHADEPORT_OPEN after), component::x)                          \
  SHADEPORT_GATHER(gather_compare, (SHADEPORT_OPEN before, float reference SHADEPORT_OPEN after), component::x, \
                   __sim::Reference{reference})

// `WHERE(U)` gives the parameters of a texel, for `uint` and for `ushort`.
#define SHADEPORT_PLACE(...) \
  __sim::placeOf(coord, kDimension == ShadeportDimension::Cube ? 6 * layer + face : layer, ##__VA_ARGS__)
#define SHADEPORT_READ(Result, parameters, ...)                                                    \
  Result read(SHADEPORT_OPEN parameters, SHADEPORT_AT) const {                                     \
    SHADEPORT_NEEDS(A != access::write, "a texture that can be read");                             \
    return __sim::fromTexel<Result, T>(SHADEPORT_UNIT("read").read(SHADEPORT_PLACE(__VA_ARGS__))); \
  }
#define SHADEPORT_WRITE(parameters, level)                                                           \
  void write(Colour colour, SHADEPORT_OPEN parameters, SHADEPORT_AT) const {                         \
    SHADEPORT_NEEDS(A == access::write || A == access::read_write, "a texture that can be written"); \
    SHADEPORT_UNIT("write").write(SHADEPORT_PLACE(level), __sim::toTexel(colour));                   \
  }
#define SHADEPORT_UPDATE(name, bytes, ...)                                                                       \
  SHADEPORT_NEEDS(A == access::read_write && __is_integral(T) && sizeof(T) == bytes, "read_write and integers"); \
  const T found = SHADEPORT_UNIT(#name).template update<T>(SHADEPORT_PLACE(0), [=](T old) { return T(__VA_ARGS__); });
#define SHADEPORT_FETCH(name, where, ...)                                 \
  Colour name(SHADEPORT_OPEN where, Colour operand, SHADEPORT_AT) const { \
    const T value = operand.x;                                            \
    SHADEPORT_UPDATE(name, 4, __VA_ARGS__)                                \
    return Colour(found, 0, 0, 1);                                        \
  }
#define SHADEPORT_EXTREME(name, where)                                           \
  void atomic_##name(SHADEPORT_OPEN where, ulong4 operand, SHADEPORT_AT) const { \
    SHADEPORT_UPDATE(atomic_##name, 8, name(old, operand.e[0]))                  \
  }
#define SHADEPORT_TEXEL_ATOMICS(where)                                                                           \
  SHADEPORT_FETCH(atomic_exchange, where, value)                                                                 \
  SHADEPORT_FETCH(atomic_fetch_add, where, uint(old) + uint(value))                                              \
  SHADEPORT_FETCH(atomic_fetch_sub, where, uint(old) - uint(value))                                              \
  SHADEPORT_FETCH(atomic_fetch_min, where, min(old, value))                                                      \
  SHADEPORT_FETCH(atomic_fetch_max, where, max(old, value))                                                      \
  SHADEPORT_FETCH(atomic_fetch_and, where, old& value)                                                           \
  SHADEPORT_FETCH(atomic_fetch_or, where, old | value)                                                           \
  SHADEPORT_FETCH(atomic_fetch_xor, where, old ^ value)                                                          \
  SHADEPORT_EXTREME(min, where)                                                                                  \
  SHADEPORT_EXTREME(max, where)                                                                                  \
  Colour atomic_load(SHADEPORT_OPEN where, SHADEPORT_AT) const {                                                 \
    SHADEPORT_UPDATE(atomic_load, 4, old)                                                                        \
    return Colour(found, 0, 0, 1);                                                                               \
  }                                                                                                              \
  void atomic_store(Colour colour, SHADEPORT_OPEN where, SHADEPORT_AT) const {                                   \
    SHADEPORT_UPDATE(atomic_store, 4, colour.e[0])                                                               \
  }                                                                                                              \
  bool atomic_compare_exchange_weak(SHADEPORT_OPEN where, thread Colour* expected, Colour desired, SHADEPORT_AT) \
      const {                                                                                                    \
    const bool spurious = shadeport_random() % 4 == 0;                                                           \
    const T wanted = expected->x;                                                                                \
    SHADEPORT_UPDATE(atomic_compare_exchange_weak, 4, old == wanted && !spurious ? desired.e[0] : old)           \
    return expected->x = found, found == wanted && !spurious;                                                    \
  }
#define SHADEPORT_FENCE                                                                            \
  void fence() {                                                                                   \
    SHADEPORT_NEEDS(A == access::read_write, "access::read_write");                                \
    if (__sim::unfencedWrites[shadeport_ids()->index].texture == __handle) __sim::fenceTextures(); \
  }
#define SHADEPORT_READS(Result, WHERE)                     \
  SHADEPORT_READ(Result, (WHERE(uint), uint lod = 0), lod) \
  SHADEPORT_READ(Result, (WHERE(ushort), ushort lod = 0), lod)
#define SHADEPORT_TEXELS(WHERE)                         \
  SHADEPORT_READS(Colour, WHERE)                        \
  SHADEPORT_WRITE((WHERE(uint), uint lod = 0), lod)     \
  SHADEPORT_WRITE((WHERE(ushort), ushort lod = 0), lod) \
  SHADEPORT_TEXEL_ATOMICS((WHERE(uint)))                \
  SHADEPORT_TEXEL_ATOMICS((WHERE(ushort)))              \
  SHADEPORT_FENCE
#define SHADEPORT_SAMPLES(WHERE)                                               \
  static_assert(A == access::read, "a multisampled texture can only be read"); \
  SHADEPORT_READ(Colour, (WHERE(uint), uint sample), 0, sample)                \
  SHADEPORT_READ(Colour, (WHERE(ushort), ushort sample), 0, sample)            \
  SHADEPORT_QUERY(get_width, size[0])                                          \
  SHADEPORT_QUERY(get_height, size[1])                                         \
  SHADEPORT_QUERY(get_num_samples, samples)

#define SHADEPORT_QUERY(name, ...) \
  uint name(SHADEPORT_AT) const { return SHADEPORT_UNIT(#name).image.__VA_ARGS__; }
#define SHADEPORT_EXTENT(name, axis) \
  uint name(uint lod = 0, SHADEPORT_AT) const { return SHADEPORT_UNIT(#name, lod).image.size[axis]; }
#define SHADEPORT_PLANE \
  SHADEPORT_EXTENT(get_width, 0) SHADEPORT_EXTENT(get_height, 1) SHADEPORT_QUERY(get_num_mip_levels, levels)
#define SHADEPORT_LAYERS SHADEPORT_QUERY(get_array_size, layers / (kDimension == ShadeportDimension::Cube ? 6 : 1))
// A 1D texture has no levels, and the specification has it count none.
#define SHADEPORT_ROW SHADEPORT_QUERY(get_width, size[0]) SHADEPORT_QUERY(get_num_mip_levels, levels * 0)
#define SHADEPORT_DEPTH                                                            \
  static_assert(__is_same(T, float) && (A == access::sample || A == access::read), \
                "a depth texture is read as "                                      \
                "float");

#define SHADEPORT_TEXTURE(name, dimension, isArray, usual, ...)                                            \
  template <class T, access A = access::usual, memory_coherence = memory_coherence_threadgroup>            \
  struct name : __sim::Texture {                                                                           \
    static_assert(__sim::kIsChannel<T>, "a texture holds half, float, short, ushort, int, uint or ulong"); \
    using Colour = vec<T, 4>;                                                                              \
    static constexpr constant auto kDimension = ShadeportDimension::dimension;                             \
    static constexpr constant bool kIsArray = isArray;                                                     \
    __VA_ARGS__                                                                                            \
  };

#define SHADEPORT_IN_1D(U) U coord
#define SHADEPORT_IN_1D_ARRAY(U) U coord, U layer
#define SHADEPORT_IN_2D(U) U##2 coord
#define SHADEPORT_IN_2D_ARRAY(U) U##2 coord, U layer
#define SHADEPORT_IN_3D(U) U##3 coord
#define SHADEPORT_IN_CUBE(U) U##2 coord, U face
#define SHADEPORT_IN_CUBE_ARRAY(U) U##2 coord, U face, U layer

namespace __sim {

template <class T>
constexpr bool kIsChannel = __is_arithmetic(T) && sizeof(T) > 1 && !__is_same(T, long);

struct Texture {
  enum { layer = 0, face = 0, offset = 0 };
  ShadeportHandle __handle;
};

}  // namespace __sim

namespace metal {

// clang-format off
SHADEPORT_TEXTURE(texture1d, D1, false, sample,
  SHADEPORT_LOOKUP(sample, Colour, (float coord))
  SHADEPORT_TEXELS(SHADEPORT_IN_1D) SHADEPORT_ROW)
SHADEPORT_TEXTURE(texture1d_array, D1, true, sample,
  SHADEPORT_LOOKUP(sample, Colour, (float coord, uint layer))
  SHADEPORT_TEXELS(SHADEPORT_IN_1D_ARRAY) SHADEPORT_ROW SHADEPORT_LAYERS)
SHADEPORT_TEXTURE(texture2d, D2, false, sample,
  SHADEPORT_COLOUR_LOOKUPS(gradient2d, (float2 coord), (, int2 offset = int2(0)))
  SHADEPORT_TEXELS(SHADEPORT_IN_2D) SHADEPORT_PLANE)
SHADEPORT_TEXTURE(texture2d_array, D2, true, sample,
  SHADEPORT_COLOUR_LOOKUPS(gradient2d, (float2 coord, uint layer), (, int2 offset = int2(0)))
  SHADEPORT_TEXELS(SHADEPORT_IN_2D_ARRAY) SHADEPORT_PLANE SHADEPORT_LAYERS)
SHADEPORT_TEXTURE(texture3d, D3, false, sample,
  SHADEPORT_LOOKUP_OPTIONS(sample, Colour, gradient3d, (float3 coord), (, int3 offset = int3(0)))
  SHADEPORT_TEXELS(SHADEPORT_IN_3D) SHADEPORT_PLANE SHADEPORT_EXTENT(get_depth, 2))
SHADEPORT_TEXTURE(texturecube, Cube, false, sample,
  SHADEPORT_COLOUR_LOOKUPS(gradientcube, (float3 coord), ())
  SHADEPORT_TEXELS(SHADEPORT_IN_CUBE) SHADEPORT_PLANE)
SHADEPORT_TEXTURE(texturecube_array, Cube, true, sample,
  SHADEPORT_COLOUR_LOOKUPS(gradientcube, (float3 coord, uint layer), ())
  SHADEPORT_TEXELS(SHADEPORT_IN_CUBE_ARRAY) SHADEPORT_PLANE SHADEPORT_LAYERS)
SHADEPORT_TEXTURE(texture2d_ms, D2, false, read,
  SHADEPORT_SAMPLES(SHADEPORT_IN_2D))
SHADEPORT_TEXTURE(texture2d_ms_array, D2, true, read,
  SHADEPORT_SAMPLES(SHADEPORT_IN_2D_ARRAY) SHADEPORT_LAYERS)
SHADEPORT_TEXTURE(texture_buffer, Buffer, false, read,
  static_assert(A != access::sample, "a texture buffer cannot be sampled");
  SHADEPORT_READ(Colour, (uint coord), 0) SHADEPORT_WRITE((uint coord), 0)
  SHADEPORT_TEXEL_ATOMICS((uint coord)) SHADEPORT_TEXEL_ATOMICS((ushort coord))
  SHADEPORT_FENCE SHADEPORT_QUERY(get_width, size[0]))

SHADEPORT_TEXTURE(depth2d, D2, false, sample, SHADEPORT_DEPTH
  SHADEPORT_DEPTH_LOOKUPS(gradient2d, (float2 coord), (, int2 offset = int2(0)))
  SHADEPORT_READS(T, SHADEPORT_IN_2D) SHADEPORT_PLANE)
SHADEPORT_TEXTURE(depth2d_array, D2, true, sample, SHADEPORT_DEPTH
  SHADEPORT_DEPTH_LOOKUPS(gradient2d, (float2 coord, uint layer), (, int2 offset = int2(0)))
  SHADEPORT_READS(T, SHADEPORT_IN_2D_ARRAY) SHADEPORT_PLANE SHADEPORT_LAYERS)
SHADEPORT_TEXTURE(depthcube, Cube, false, sample, SHADEPORT_DEPTH
  SHADEPORT_DEPTH_LOOKUPS(gradientcube, (float3 coord), ())
  SHADEPORT_READS(T, SHADEPORT_IN_CUBE) SHADEPORT_PLANE)
SHADEPORT_TEXTURE(depthcube_array, Cube, true, sample, SHADEPORT_DEPTH
  SHADEPORT_DEPTH_LOOKUPS(gradientcube, (float3 coord, uint layer), ())
  SHADEPORT_READS(T, SHADEPORT_IN_CUBE_ARRAY) SHADEPORT_PLANE SHADEPORT_LAYERS)
// clang-format on

}  // namespace metal
