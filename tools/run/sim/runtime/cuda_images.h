// CUDA's texture and surface objects.
#pragma once

#include "texture_calls.h"

namespace __sim {

/// A GPU keeps eight bits of a filter's weights. The launcher says whether this run does.
inline bool roundsWeights = false;

/// The kind of CUDA array that a function is for.
struct ArrayKind {
  ShadeportDimension dimension;
  bool isLayered;
};

/// A multisampled image stands for a layered array, with a layer for each sample.
inline ShadeportImage describe(const ShadeportCall& call, ShadeportHandle object, ArrayKind kind, unsigned level) {
  ShadeportImage image;
  shadeport_describe_image(&call, object, 0, &image);
  if (level > 0) shadeport_describe_image(&call, object, level < image.levels ? level : image.levels - 1, &image);
  if (image.dimension != kind.dimension || (kind.isLayered ? false : image.isArray || image.samples > 1))
    shadeport_fail(&call, "was given an object over another kind of array");
  return image;
}

inline void roundWeights(ShadeportLookup& lookup, const ShadeportImage& image) {
  for (int axis = 0; axis < 3; ++axis) {
    const double steps = 256.0 * image.size[axis];
    lookup.coordinates[axis] = float(__builtin_rint(lookup.coordinates[axis] * steps) / steps);
  }
}

inline ShadeportTexel lookUp(const ShadeportCall& call, ShadeportHandle object, ArrayKind kind, ShadeportLookup lookup,
                             bool asFloats) {
  const ShadeportImage image = describe(call, object, kind, lookup.level > 0 ? unsigned(lookup.level) : 0);
  if (asFloats != (image.numbers < ShadeportNumbers::Signed))
    shadeport_undefined(&call, "reads a texture as another kind of number");
  ShadeportSampler sampler;
  shadeport_describe_sampler(&call, object, &sampler);
  if (roundsWeights && sampler.magFilter == 1 && kind.dimension != ShadeportDimension::Cube)
    roundWeights(lookup, image);

  ShadeportTexel texel;
  if (image.samples == 1) {
    shadeport_sample(&call, object, object, &lookup, &texel);
  } else {
    const int samples = image.samples;
    const ShadeportPlace place = {
        {int(lookup.coordinates[0] * image.size[0]), int(lookup.coordinates[1] * image.size[1])},
        lookup.layer / samples,
        0,
        lookup.layer % samples};
    shadeport_read_texel(&call, object, &place, &texel);
  }
  // CUDA does not say what a channel that the array lacks holds.
  for (unsigned channel = image.channels; channel < 4; ++channel) texel.uints[channel] = 0x7B7B7B7B;
  return texel;
}

template <class T>
auto firstChannel(T texel) -> decltype(texel.x);
template <class T, If<__is_arithmetic(T)> = 0>
T firstChannel(T texel);

template <class T>
T readTexture(const ShadeportCall& call, ShadeportHandle object, ArrayKind kind, const ShadeportLookup& lookup) {
  using Channel = decltype(firstChannel(T()));
  constexpr unsigned kCount = sizeof(T) / sizeof(Channel);
  static_assert(kCount != 3 && sizeof(Channel) <= 4, "a texture has 1, 2 or 4 channels of at most 32 bits");
  const ShadeportTexel texel = lookUp(call, object, kind, lookup, __is_floating_point(Channel));
  T result;
  for (unsigned i = 0; i < kCount; ++i) __builtin_memcpy((Channel*)&result + i, &texel.uints[i], sizeof(Channel));
  return result;
}

/// `x` counts bytes. Gives null where the boundary mode drops the access.
inline void* surfaceBytes(const ShadeportCall& call, ShadeportHandle object, ArrayKind kind, int x, int y, int z,
                          int layer, unsigned bytes, int boundaryMode, bool writes) {
  const ShadeportImage image = describe(call, object, kind, 0);
  if (writes && !image.isWritable) shadeport_fail(&call, "writes to an image that is only to be read");
  if (x % int(bytes) != 0) shadeport_fail(&call, "was given a misaligned x, which counts bytes");
  const int texelBytes = image.texelBytes, samples = image.samples;
  const int lasts[] = {int(image.size[0] * texelBytes / bytes - 1) * int(bytes), int(image.size[1] - 1),
                       int(image.size[2] - 1), int(image.layers * samples - 1)};
  int at[] = {x, y, z, layer};
  for (int i = 0; i < 4; ++i) {
    if (at[i] >= 0 && at[i] <= lasts[i]) continue;
    if (boundaryMode == 0) return nullptr;
    if (boundaryMode == 2) shadeport_fail(&call, "is out of range, which traps");
    at[i] = at[i] < 0 ? 0 : lasts[i];
  }
  const ShadeportPlace place = {{at[0] / texelBytes, at[1], at[2]}, at[3] / samples, 0, at[3] % samples};
  return __builtin_bit_cast(char*, shadeport_texel_address(&call, object, &place)) + at[0] % texelBytes;
}

template <class T>
constexpr unsigned surfaceElementBytes() {
  static_assert(sizeof(T) <= 16 && sizeof(T) % 3 != 0 && alignof(decltype(firstChannel(T()))) <= 8,
                "a surface is accessed by 1, 2, 4, 8 or 16 bytes");
  return sizeof(T);
}

}  // namespace __sim

namespace __cuda {

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

#define SHADEPORT_UNPACK(...) __VA_ARGS__
#define SHADEPORT_TEXTURE(name, dimension, isLayered, parameters, ...)                                            \
  template <class T>                                                                                              \
  T name##Lod(cudaTextureObject_t object, SHADEPORT_UNPACK parameters, float level, SHADEPORT_LINE) {             \
    ShadeportLookup lookup = {__VA_ARGS__};                                                                       \
    lookup.level = level;                                                                                         \
    return __sim::readTexture<T>(SHADEPORT_CALL(#name "Lod"), object, {ShadeportDimension::dimension, isLayered}, \
                                 lookup);                                                                         \
  }                                                                                                               \
  template <class T>                                                                                              \
  T name(cudaTextureObject_t object, SHADEPORT_UNPACK parameters, SHADEPORT_LINE) {                               \
    return __sim::readTexture<T>(SHADEPORT_CALL(#name), object, {ShadeportDimension::dimension, isLayered},       \
                                 {__VA_ARGS__});                                                                  \
  }
SHADEPORT_TEXTURE(tex1D, D1, false, (float x), {x})
SHADEPORT_TEXTURE(tex2D, D2, false, (float x, float y), {x, y})
SHADEPORT_TEXTURE(tex3D, D3, false, (float x, float y, float z), {x, y, z})
SHADEPORT_TEXTURE(texCubemap, Cube, false, (float x, float y, float z), {x, y, z})
SHADEPORT_TEXTURE(tex1DLayered, D1, true, (float x, int layer), {x}, layer)
SHADEPORT_TEXTURE(tex2DLayered, D2, true, (float x, float y, int layer), {x, y}, layer)
SHADEPORT_TEXTURE(texCubemapLayered, Cube, true, (float x, float y, float z, int layer), {x, y, z}, layer)

#define SHADEPORT_SURFACE(name, dimension, isLayered, parameters, ...)                                             \
  template <class T>                                                                                               \
  T name##read(cudaSurfaceObject_t object, SHADEPORT_UNPACK parameters,                                            \
               cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap, SHADEPORT_LINE) {                              \
    T value = {};                                                                                                  \
    if (void* bytes =                                                                                              \
            __sim::surfaceBytes(SHADEPORT_CALL(#name "read"), object, {ShadeportDimension::dimension, isLayered},  \
                                __VA_ARGS__, __sim::surfaceElementBytes<T>(), mode, false))                        \
      __builtin_memcpy(&value, bytes, sizeof value);                                                               \
    return value;                                                                                                  \
  }                                                                                                                \
  template <class T>                                                                                               \
  void name##write(T value, cudaSurfaceObject_t object, SHADEPORT_UNPACK parameters,                               \
                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap, SHADEPORT_LINE) {                          \
    if (void* bytes =                                                                                              \
            __sim::surfaceBytes(SHADEPORT_CALL(#name "write"), object, {ShadeportDimension::dimension, isLayered}, \
                                __VA_ARGS__, __sim::surfaceElementBytes<T>(), mode, true))                         \
      __builtin_memcpy(bytes, &value, sizeof value);                                                               \
  }
SHADEPORT_SURFACE(surf1D, D1, false, (int x), x, 0, 0, 0)
SHADEPORT_SURFACE(surf2D, D2, false, (int x, int y), x, y, 0, 0)
SHADEPORT_SURFACE(surf3D, D3, false, (int x, int y, int z), x, y, z, 0)
SHADEPORT_SURFACE(surfCubemap, Cube, false, (int x, int y, int face), x, y, 0, face)
SHADEPORT_SURFACE(surf1DLayered, D1, true, (int x, int layer), x, 0, 0, layer)
SHADEPORT_SURFACE(surf2DLayered, D2, true, (int x, int y, int layer), x, y, 0, layer)
SHADEPORT_SURFACE(surfCubemapLayered, Cube, true, (int x, int y, int layerFace), x, y, 0, layerFace)

}  // namespace __cuda
