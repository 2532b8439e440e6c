#pragma once

#include <cstdint>

#include "run/images.h"

// The structs by which a CUDA kernel takes images and samplers. docs/cuda.md lists their fields.
namespace shadeport::run {

Bytes describeTexture(const ImageLayout& image, uint64_t nearest, uint64_t linear);
/// `texels` is the address of tightly packed rows, or zero for a surface.
Bytes describeStorageImage(const ImageLayout& image, uint64_t surface, uint64_t texels);
Bytes describeSampler(const Sampler& sampler);

}  // namespace shadeport::run
