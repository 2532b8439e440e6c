// The program exports these to the kernels that it loads.
#include "run/sim/runtime/texture_calls.h"

#include <algorithm>

#include "run/sim/scheduler.h"

namespace shadeport::run::sim {

Memory* activeMemory = nullptr;

namespace {

const Handled& imageOf(const ShadeportCall* call, ShadeportHandle handle) {
  const Handled* found = activeMemory->find(handle);
  if (handle == 0) shadeport_fail(call, "was given an image that is not bound");
  if (!found || !found->texture) shadeport_fail(call, "was given something that is no image");
  return *found;
}

const Texture& textureOf(const ShadeportCall* call, ShadeportHandle handle) {
  return *imageOf(call, handle).texture;  // NOLINT(bugprone-unchecked-optional-access): imageOf has checked.
}

const ShadeportSampler& samplerOf(const ShadeportCall* call, ShadeportHandle handle) {
  const Handled* found = activeMemory->find(handle);
  if (!found || !found->sampler) shadeport_fail(call, "was given something that is no sampler");
  return *found->sampler;
}

const Texture& filterableOf(const ShadeportCall* call, ShadeportHandle handle) {
  const Texture& texture = textureOf(call, handle);
  if (texture.layout.samples > 1 || texture.layout.dimension == ShadeportDimension::Buffer)
    shadeport_fail(call, "cannot filter a texel buffer or a multisampled image");
  return texture;
}

}  // namespace
}  // namespace shadeport::run::sim

using namespace shadeport::run;
using namespace shadeport::run::sim;

void shadeport_describe_image(const ShadeportCall* call, ShadeportHandle image, unsigned level,
                              ShadeportImage* result) {
  const ImageLayout& layout = textureOf(call, image).layout;
  const Format& format = *layout.format;
  *result = {.dimension = layout.dimension,
             .layers = layout.layers,
             .levels = static_cast<unsigned>(layout.levels.size()),
             .samples = layout.samples,
             .numbers = format.numbers,
             .channels = format.channels(),
             .texelBytes = format.texelBytes(),
             .isArray = layout.isArray,
             .isDepth = format.isDepth(),
             .isWritable = imageOf(call, image).isWritable};
  if (level < layout.levels.size()) std::ranges::copy(layout.levels[level].size, result->size);
}

void shadeport_describe_sampler(const ShadeportCall* call, ShadeportHandle sampler, ShadeportSampler* result) {
  *result = samplerOf(call, sampler);
}

ShadeportHandle shadeport_make_sampler(const ShadeportSampler* state) { return activeMemory->handleOf(*state); }

void shadeport_sample(const ShadeportCall* call, ShadeportHandle image, ShadeportHandle sampler,
                      const ShadeportLookup* lookup, ShadeportTexel* result) {
  *result = filterableOf(call, image).sample(samplerOf(call, sampler), *lookup);
}

void shadeport_gather(const ShadeportCall* call, ShadeportHandle image, ShadeportHandle sampler,
                      const ShadeportLookup* lookup, unsigned channel, ShadeportTexel* result) {
  *result = filterableOf(call, image).gather(samplerOf(call, sampler), *lookup, channel);
}

bool shadeport_read_texel(const ShadeportCall* call, ShadeportHandle image, const ShadeportPlace* place,
                          ShadeportTexel* result) {
  const Texture& texture = textureOf(call, image);
  const uint8_t* bytes = texture.find(*place);
  *result = bytes ? decodeTexel(*texture.layout.format, bytes) : ShadeportTexel{};
  return bytes != nullptr;
}

bool shadeport_write_texel(const ShadeportCall* call, ShadeportHandle image, const ShadeportPlace* place,
                           const ShadeportTexel* texel) {
  if (!imageOf(call, image).isWritable) shadeport_fail(call, "writes to an image that is bound for sampling");
  const Texture& texture = textureOf(call, image);
  uint8_t* bytes = texture.find(*place);
  if (bytes) encodeTexel(*texture.layout.format, *texel, bytes);
  return bytes != nullptr;
}

unsigned long shadeport_texel_address(const ShadeportCall* call, ShadeportHandle image, const ShadeportPlace* place) {
  return reinterpret_cast<uintptr_t>(textureOf(call, image).find(*place));
}
