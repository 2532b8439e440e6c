#pragma once

#include <cstdint>

#include "run/images.h"

namespace shadeport::run::sim {

/// An image in memory, under the rules of the Vulkan specification's chapter on image operations.
struct Texture {
  ImageLayout layout;
  uint8_t* bytes = nullptr;

  /// Null outside the image.
  uint8_t* find(const ShadeportPlace& place) const;
  ShadeportTexel sample(const ShadeportSampler& sampler, const ShadeportLookup& lookup) const;
  ShadeportTexel gather(const ShadeportSampler& sampler, const ShadeportLookup& lookup, unsigned channel) const;
};

ShadeportSampler stateOf(const Sampler& sampler);

}  // namespace shadeport::run::sim
