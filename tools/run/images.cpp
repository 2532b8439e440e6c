#include "run/images.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "run/stop.h"

namespace shadeport::run {
namespace {

using enum ShadeportDimension;

constexpr uint32_t kLongestSide = 1U << 16;

ShadeportDimension dimensionOf(const ImageInfo& shape) {
  constexpr std::array<std::string_view, 5> kNames = {"1d", "2d", "3d", "cube", "buffer"};
  return static_cast<ShadeportDimension>(std::ranges::find(kNames, shape.dimension) - kNames.begin());
}

const Format& formatOf(const Image& image, const Resource& resource, Binding binding) {
  const ImageInfo shape = resource.image.value_or(ImageInfo{});
  if (image.format.empty() && shape.format.empty())
    reject(resource, binding, "needs a format, as the shader declares none");
  const Format& format = findFormat(image.format.empty() ? shape.format : image.format);
  if (format.holdsIntegers() != (shape.sampledType.find("int") != std::string::npos)) {
    reject(resource, binding,
           fmt::format("holds texels of type {}, so it cannot have the format {}", shape.sampledType, format.name));
  }
  return format;
}

bool fitsShape(const Image& image, const ImageInfo& shape) {
  const ShadeportDimension dimension = dimensionOf(shape);
  const auto [width, height, depth] = image.size;
  const uint32_t longest = std::max({width, height, depth});
  if (std::min({width, height, depth, image.layers, image.levels}) == 0) return false;
  if (std::max(longest, image.layers) > kLongestSide || !std::has_single_bit(image.samples) || image.samples > 64)
    return false;
  if (image.levels > (shape.multisampled ? 1 : static_cast<uint32_t>(std::bit_width(longest)))) return false;
  if (shape.multisampled != (image.samples > 1)) return false;
  if ((dimension != D3 && depth != 1) || (dimension == D1 && height != 1)) return false;
  if (dimension == Cube) return width == height && (shape.arrayed ? image.layers % 6 == 0 : image.layers == 6);
  return shape.arrayed || image.layers == 1;
}

std::string describe(const Image& image, const Format& format) {
  return fmt::format("{}x{}x{} texels of {} in {} layer(s) and {} level(s){}", image.size[0], image.size[1],
                     image.size[2], format.name, image.layers, image.levels,
                     image.samples == 1 ? "" : fmt::format(", with {} samples", image.samples));
}

/// Gives the bytes that the levels take.
size_t placeLevels(ImageLayout& layout, const Image& image) {
  size_t offset = 0;
  for (uint32_t level = 0; level < image.levels; ++level) {
    const auto side = [&](size_t axis) { return std::max(image.size[axis] >> level, 1U); };
    layout.levels.push_back({{side(0), side(1), side(2)}, offset});
    offset += size_t{layout.format->texelBytes()} * side(0) * side(1) * side(2) * image.layers * image.samples;
  }
  return offset;
}

/// Lower is better. Of the images that suit, the one with the fewest axes to spare wins.
int misfitOf(const Resource& resource, const Job& job, Binding binding) {
  constexpr int kUnfit = 100;
  const auto kind = job.heapKinds.find(binding);
  if (kind != job.heapKinds.end() && kind->second != resource.kind) return 3 * kUnfit;
  if (job.buffers.contains(binding) == (resource.kind == ResourceKind::Sampler)) return 2 * kUnfit;
  if (!resource.image) return job.images.contains(binding) ? kUnfit + 1 : 0;
  try {
    const ImageLayout layout = layOutImage(job, binding, resource);
    const bool hasSize = job.images.contains(binding) && job.images.at(binding).size != Image().size;
    if (layout.dimension == Buffer) return hasSize ? kUnfit - 1 : 1;
    if (layout.dimension == Cube) return layout.isArray ? 6 : 2;
    return 2 + static_cast<int>(layout.dimension) + (layout.isArray ? 5 : 0);
  } catch (const Stop&) {
    return kUnfit;
  }
}

}  // namespace

void reject(const Resource& resource, Binding binding, std::string_view problem) {
  const std::string element = resource.count == 1 ? "" : fmt::format("[{}]", binding.element);
  throw Stop(Status::Failed, fmt::format("'{}{}' (set {}, binding {}) {}", resource.name, element, resource.set,
                                         resource.binding, problem));
}

const Bytes& bytesAt(const Job& job, Binding binding, const Resource& resource) {
  const auto found = job.buffers.find(binding);
  if (found == job.buffers.end()) reject(resource, binding, "was given no data");
  return found->second;
}

Sampler samplerAt(const Job& job, Binding binding) {
  const auto found = job.samplers.find(binding);
  return found == job.samplers.end() ? Sampler{} : found->second;
}

ImageLayout layOutImage(const Job& job, Binding binding, const Resource& resource) {
  const ImageInfo shape = resource.image.value_or(ImageInfo{});
  const auto found = job.images.find(binding);
  if (found == job.images.end() && dimensionOf(shape) != Buffer)
    reject(resource, binding, "is an image, and was given no size");
  const Image image = found == job.images.end() ? Image{} : found->second;
  const Format& format = formatOf(image, resource, binding);
  const size_t size = bytesAt(job, binding, resource).size();
  if (dimensionOf(shape) == Buffer) {
    if (size % format.texelBytes() != 0) {
      reject(resource, binding,
             fmt::format("has {} bytes, which is not a whole number of {} texels", size, format.name));
    }
    const auto width = static_cast<uint32_t>(size / format.texelBytes());
    return {.format = &format, .dimension = Buffer, .levels = {{{width, 1, 1}, 0}}};
  }
  if (!fitsShape(image, shape)) {
    reject(resource, binding,
           fmt::format("is a {}{} image{}, so it cannot have {}", shape.multisampled ? "multisampled " : "",
                       shape.dimension, shape.arrayed ? " array" : "", describe(image, format)));
  }
  ImageLayout layout{&format, dimensionOf(shape), shape.arrayed, image.layers, image.samples};
  if (const size_t needed = placeLevels(layout, image); needed != size)
    reject(resource, binding, fmt::format("has {} bytes, but {} take {}", size, describe(layout), needed));
  return layout;
}

size_t bytesIn(const Image& image) {
  ImageLayout layout{&findFormat(image.format)};
  const bool isAbsurd =
      std::max({image.size[0], image.size[1], image.size[2], image.layers, image.samples}) > kLongestSide;
  return isAbsurd || image.levels >= 32 ? SIZE_MAX : placeLevels(layout, image);
}

std::string describe(const ImageLayout& layout) {
  const auto levels = static_cast<uint32_t>(layout.levels.size());
  return describe({"", layout.levels[0].size, layout.layers, levels, layout.samples}, *layout.format);
}

const Resource* declarationOf(const Reflection& reflection, const Job& job, Binding binding) {
  const Resource* best = nullptr;
  for (const Resource& resource : reflection.resources) {
    if (resource.set != binding.set || resource.binding != binding.binding) continue;
    if (!best || misfitOf(resource, job, binding) < misfitOf(*best, job, binding)) best = &resource;
  }
  return best;
}

}  // namespace shadeport::run
