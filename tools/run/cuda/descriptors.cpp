#include "run/cuda/descriptors.h"

#include <array>

#include "run/kernel.h"

namespace shadeport::run {
namespace {

enum class Encoding : uint32_t { Unorm, Snorm, Unsigned, Signed, Float, UnormBgra };

struct ImageFields {
  std::array<uint64_t, 2> handles;
  std::array<uint32_t, 3> size;
  uint32_t levelsOrPitch;
  uint32_t samples;
  uint32_t channels;
  uint32_t bits;
  Encoding encoding;
};

struct SamplerFields {
  std::array<Filter, 3> filters;
  std::array<AddressMode, 3> address;
  Comparison comparison;
  float lodBias;
  float minLod;
  float maxLod;
  std::array<float, 4> border;
};

static_assert(sizeof(ImageFields) == 48 && sizeof(SamplerFields) == 56);

Encoding encodingOf(const Format& format) {
  switch (format.numbers) {
    case ShadeportNumbers::Float: return Encoding::Float;
    case ShadeportNumbers::Snorm: return Encoding::Snorm;
    case ShadeportNumbers::Signed: return Encoding::Signed;
    case ShadeportNumbers::Unsigned: return Encoding::Unsigned;
    default: return format.swapsRedAndBlue ? Encoding::UnormBgra : Encoding::Unorm;
  }
}

Bytes describeImage(const ImageLayout& image, std::array<uint64_t, 2> handles, size_t levelsOrPitch) {
  const auto [width, height, depth] = image.levels[0].size;
  const Format& format = *image.format;
  return bytesOf(ImageFields{handles,
                             {width, height, depth * image.layers},
                             static_cast<uint32_t>(levelsOrPitch),
                             image.samples,
                             format.channels(),
                             format.bits[0],
                             encodingOf(format)});
}

}  // namespace

Bytes describeTexture(const ImageLayout& image, uint64_t nearest, uint64_t linear) {
  return describeImage(image, {nearest, linear}, image.levels.size());
}

Bytes describeStorageImage(const ImageLayout& image, uint64_t surface, uint64_t texels) {
  return describeImage(image, {surface, texels}, size_t{image.levels[0].size[0]} * image.format->texelBytes());
}

Bytes describeSampler(const Sampler& sampler) {
  return bytesOf(SamplerFields{{sampler.minFilter, sampler.magFilter, sampler.levelFilter},
                               {sampler.address, sampler.address, sampler.address},
                               sampler.comparison.value_or(Comparison::Never),
                               sampler.lodBias,
                               sampler.minLod,
                               sampler.maxLod,
                               {}});
}

}  // namespace shadeport::run
