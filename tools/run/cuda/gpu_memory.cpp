#include "run/cuda/gpu_memory.h"

#include <algorithm>
#include <bit>

#include "run/stop.h"

namespace shadeport::run::cuda {
namespace {

/// True if a CUDA array has channels like these.
bool isPlain(const Format& format) {
  return format.channels() != 3 && std::has_single_bit(format.bits[0]) && format.bits[0] <= 32 &&
         !format.swapsRedAndBlue;
}

/// A surface is only bytes, so any format of the texel's size serves. A texture needs the same values.
const Format& arrayFormatFor(const Format& format, bool isSurface) {
  if (isPlain(format)) return format;
  if (isSurface) return findFormat(format.texelBytes() == 8 ? "rg32ui" : "r32ui");
  return findFormat(format.holdsIntegers() ? "rgba32ui" : "rgba32f");
}

/// The value of CUarray_format.
unsigned channelFormat(const Format& format) {
  if (format.numbers == ShadeportNumbers::Float) return format.bits[0];
  const bool isSigned = format.numbers == ShadeportNumbers::Signed || format.numbers == ShadeportNumbers::Snorm;
  return (isSigned ? 8 : 1) + static_cast<unsigned>(std::countr_zero(format.bits[0] / 8U));
}

ArrayDescriptor describeArray(const ImageLayout& layout, bool isSurface) {
  const auto [width, height, depth] = layout.levels[0].size;
  const unsigned flags = (layout.isArray || layout.samples > 1 ? kLayered : 0U) |
                         (layout.dimension == ShadeportDimension::Cube ? kCubemap : 0U);
  const size_t slices = flags != 0                                   ? size_t{layout.layers} * layout.samples
                        : layout.dimension == ShadeportDimension::D3 ? depth
                                                                     : 0;
  return {width,
          layout.dimension == ShadeportDimension::D1 ? 0 : height,
          slices,
          channelFormat(*layout.format),
          layout.format->channels(),
          flags | (isSurface ? kForSurfaces : 0U)};
}

Bytes converted(const Bytes& texels, const Format& from, const Format& to) {
  const size_t count = texels.size() / from.texelBytes();
  Bytes result(count * to.texelBytes());
  for (size_t i = 0; i < count; ++i)
    encodeTexel(to, decodeTexel(from, &texels[i * from.texelBytes()]), &result[i * to.texelBytes()]);
  return result;
}

}  // namespace

GpuMemory::~GpuMemory() {
  std::for_each(releases_.rbegin(), releases_.rend(), [](const auto& release) { release(); });
}

DevicePointer GpuMemory::allocate(size_t size) {
  DevicePointer address = 0;
  device_.call("cuMemAlloc_v2", &address, std::max<size_t>(size, 1));
  releases_.emplace_back([this, address] { device_.release("cuMemFree_v2", address); });
  return address;
}

void GpuMemory::fill(DevicePointer address, const Bytes& bytes) const {
  if (!bytes.empty()) device_.call("cuMemcpyHtoD_v2", address, static_cast<const void*>(bytes.data()), bytes.size());
}

DevicePointer GpuMemory::upload(const Bytes& bytes) {
  const DevicePointer address = allocate(bytes.size());
  fill(address, bytes);
  return address;
}

uint64_t GpuMemory::addressOf(Binding buffer) {
  if (const auto found = buffers_.find(buffer); found != buffers_.end()) return found->second;
  const DevicePointer address = buffers_[buffer] = allocate(sizeOfBuffer(job_, buffer));
  fill(address, initialBytes(job_, buffer, *this));
  return address;
}

void* GpuMemory::levelOf(const Array& array, unsigned level) const {
  void* handle = nullptr;
  device_.call("cuMipmappedArrayGetLevel", &handle, array.handle, level);
  return handle;
}

void GpuMemory::copyLevel(const Array& array, unsigned level, uint8_t* texels, bool toDevice) const {
  const ImageLayout& layout = array.layout;
  const auto [width, height, depth] = layout.levels[level].size;
  const size_t rowBytes = size_t{width} * layout.format->texelBytes();
  Copy3D copy = {{.pitch = rowBytes, .height = height},
                 {.kind = CopyPlace::kArray, .array = levelOf(array, level)},
                 rowBytes,
                 height,
                 size_t{depth} * layout.layers * layout.samples};
  copy.from.host = texels;
  if (!toDevice) std::swap(copy.from, copy.to);
  device_.call("cuMemcpy3D_v2", &copy);
}

const GpuMemory::Array& GpuMemory::arrayFor(Binding image, const ImageLayout& layout, bool isSurface) {
  Array& array = (isSurface ? surfaces_ : textures_)[image];
  if (array.handle != nullptr) return array;
  const Format& given = *layout.format;
  const Format& stored = arrayFormatFor(given, isSurface);
  array.layout = layout;
  array.layout.format = &stored;
  const ArrayDescriptor descriptor = describeArray(array.layout, isSurface);
  device_.call("cuMipmappedArrayCreate", &array.handle, &descriptor, static_cast<unsigned>(layout.levels.size()));
  releases_.emplace_back([this, handle = array.handle] { device_.release("cuMipmappedArrayDestroy", handle); });

  Bytes texels = job_.buffers.at(image);
  if (!isSurface && &stored != &given) texels = converted(texels, given, stored);
  for (unsigned level = 0; level < layout.levels.size(); ++level)
    copyLevel(array, level, &texels[layout.levels[level].offset / given.texelBytes() * stored.texelBytes()], true);
  return array;
}

uint64_t GpuMemory::imageHandle(Binding image, ParameterKind kind, const ImageLayout& layout,
                                const std::optional<Sampler>& sampler) {
  const bool isSurface = kind == ParameterKind::StorageImage;
  const Array& array = arrayFor(image, layout, isSurface);
  unsigned long long object = 0;
  if (isSurface) {
    const ResourceDescriptor resource = {ResourceDescriptor::kArray, levelOf(array, 0)};
    device_.call("cuSurfObjectCreate", &object, &resource);
  } else {
    const Format& format = *array.layout.format;
    const ResourceDescriptor resource = {ResourceDescriptor::kMipmappedArray, array.handle};
    const TextureDescriptor texture = {.filter = sampler && sampler->magFilter == Filter::Linear ? 1 : 0,
                                       .flags = kNormalizedCoordinates |
                                                (format.holdsIntegers() ? kReadAsInteger : 0U) |
                                                (format.numbers == ShadeportNumbers::Srgb ? kSrgb : 0U),
                                       .maxLevel = static_cast<float>(layout.levels.size() - 1)};
    device_.call("cuTexObjectCreate", &object, &resource, &texture, static_cast<const void*>(nullptr));
  }
  releases_.emplace_back(
      [=, this] { device_.release(isSurface ? "cuSurfObjectDestroy" : "cuTexObjectDestroy", object); });
  return object;
}

uint64_t GpuMemory::samplerHandle(const Sampler& /*sampler*/) {
  throw Stop(Status::Failed, "a CUDA kernel takes no sampler by a handle");
}

Buffers GpuMemory::readBack() const {
  Buffers changed;
  for (const auto& [binding, address] : buffers_) {
    Bytes& bytes = changed[binding] = Bytes(sizeOfBuffer(job_, binding));
    if (!bytes.empty()) device_.call("cuMemcpyDtoH_v2", static_cast<void*>(bytes.data()), address, bytes.size());
  }
  for (const auto& [binding, array] : surfaces_)
    copyLevel(array, 0, (changed[binding] = job_.buffers.at(binding)).data(), false);
  return changed;
}

}  // namespace shadeport::run::cuda
