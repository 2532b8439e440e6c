#include "run/vulkan/descriptors.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "run/vulkan/formats.h"
#include "run/vulkan/stop.h"

namespace shadeport::run::vulkan {
namespace {

constexpr uint32_t kMostDescriptors = 1U << 20;

[[noreturn]] void tooMany(const Resource& resource) {
  throw Stop(Status::Unavailable,
             fmt::format("'{}' has more than the limit of {} elements", resource.name, kMostDescriptors));
}

VkDescriptorType descriptorType(ResourceKind kind) {
  switch (kind) {
    case ResourceKind::StorageBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case ResourceKind::UniformBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case ResourceKind::SampledImage: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case ResourceKind::StorageImage: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case ResourceKind::UniformTexelBuffer: return VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    case ResourceKind::StorageTexelBuffer: return VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    case ResourceKind::Sampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
    case ResourceKind::CombinedImageSampler: break;
  }
  return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

VkImageViewType viewType(const ImageInfo& shape) {
  if (shape.dimension == "1d") return shape.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
  if (shape.dimension == "2d") return shape.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  if (shape.dimension == "cube") return shape.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
  return VK_IMAGE_VIEW_TYPE_3D;
}

VkImageType imageType(const ImageInfo& shape) {
  if (shape.dimension == "1d") return VK_IMAGE_TYPE_1D;
  return shape.dimension == "3d" ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

bool fitsShape(const Image& image, const ImageInfo& shape) {
  const auto [width, height, depth] = image.size;
  if (std::min({width, height, depth, image.layers, image.levels}) == 0) return false;
  if (image.levels > static_cast<uint32_t>(std::bit_width(std::max({width, height, depth})))) return false;
  if ((shape.dimension != "3d" && depth != 1) || (shape.dimension == "1d" && height != 1)) return false;
  if (shape.dimension == "cube") return width == height && (shape.arrayed ? image.layers % 6 == 0 : image.layers == 6);
  return shape.arrayed || image.layers == 1;
}

template <typename Value>
Value valueOrDefault(const std::map<Binding, Value>& values, Binding binding) {
  const auto found = values.find(binding);
  return found == values.end() ? Value{} : found->second;
}

class DescriptorMaker {
 public:
  DescriptorMaker(Objects& objects, const Resource& resource, const Job& job, Binding binding)
      : objects_(objects),
        api_(objects.api),
        device_(objects.device),
        resource_(resource),
        shape_(resource.image.value_or(ImageInfo{})),
        job_(job),
        image_(valueOrDefault(job.images, binding)),
        made_{.binding = binding, .type = descriptorType(resource.kind)} {}

  Descriptor make() {
    const VkPhysicalDeviceLimits& limits = device_.properties.limits;
    switch (resource_.kind) {
      case ResourceKind::StorageBuffer: block(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, limits.maxStorageBufferRange); break;
      case ResourceKind::UniformBuffer: block(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, limits.maxUniformBufferRange); break;
      case ResourceKind::SampledImage: image(VK_IMAGE_USAGE_SAMPLED_BIT); break;
      case ResourceKind::StorageImage: image(VK_IMAGE_USAGE_STORAGE_BIT); break;
      case ResourceKind::UniformTexelBuffer:
        texelBuffer(VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT);
        break;
      case ResourceKind::StorageTexelBuffer:
        texelBuffer(VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT, VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT);
        break;
      case ResourceKind::CombinedImageSampler: image(VK_IMAGE_USAGE_SAMPLED_BIT); [[fallthrough]];
      case ResourceKind::Sampler: sampler(); break;
    }
    return std::move(made_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem) const {
    const std::string element = resource_.count == 1 ? "" : fmt::format("[{}]", made_.binding.element);
    throw Stop(Status::Failed, fmt::format("'{}{}' (set {}, binding {}) {}", resource_.name, element, resource_.set,
                                           resource_.binding, problem));
  }

  const Bytes& bytes() const {
    const auto found = job_.buffers.find(made_.binding);
    if (found == job_.buffers.end()) fail("was given no data");
    if (found->second.empty()) fail("is empty, which Vulkan does not allow");
    return found->second;
  }

  const Format& format() const {
    if (image_.format.empty() && shape_.format.empty()) fail("needs a format, as the shader declares none");
    const Format& format = findFormat(image_.format.empty() ? shape_.format : image_.format);
    if (format.holdsIntegers() != (shape_.sampledType.find("int") != std::string::npos)) {
      fail(fmt::format("holds texels of type {}, so it cannot have the format {}", shape_.sampledType, format.name));
    }
    return format;
  }

  void buffer(VkBufferUsageFlags usage) {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes().size(), .usage = usage};
    made_.buffer = {objects_.make(api_.vkCreateBuffer, api_.vkDestroyBuffer, info, "a buffer"), 0, info.size};
    VkMemoryRequirements requirements;
    api_.vkGetBufferMemoryRequirements(device_.handle, made_.buffer.buffer, &requirements);
    VkDeviceMemory memory =
        objects_.allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(api_.vkBindBufferMemory(device_.handle, made_.buffer.buffer, memory, 0), "bind a buffer's memory");
    void* mapped = nullptr;
    check(api_.vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
    std::ranges::copy(bytes(), static_cast<uint8_t*>(mapped));
    made_.mapped = static_cast<uint8_t*>(mapped);
  }

  void block(VkBufferUsageFlags usage, uint32_t mostBytes) {
    if (bytes().size() > mostBytes) {
      device_.lacks(
          fmt::format("room for the {} bytes of '{}' (its limit is {})", bytes().size(), resource_.name, mostBytes));
    }
    buffer(usage);
  }

  void texelBuffer(VkBufferUsageFlags usage, VkFormatFeatureFlags feature) {
    const Format& texel = format();
    if (bytes().size() % texel.texelBytes != 0) {
      fail(fmt::format("has {} bytes, which is not a whole number of {} texels", bytes().size(), texel.name));
    }
    VkFormatProperties support;
    api_.vkGetPhysicalDeviceFormatProperties(device_.physical, texel.format, &support);
    if ((support.bufferFeatures & feature) == 0)
      device_.lacks(fmt::format("texel buffers of the format {}", texel.name));
    buffer(usage);
    const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = made_.buffer.buffer,
                                      .format = texel.format,
                                      .range = VK_WHOLE_SIZE};
    made_.texelView = objects_.make(api_.vkCreateBufferView, api_.vkDestroyBufferView, info, "a texel buffer");
  }

  std::string describeImage() const {
    return fmt::format("{}x{}x{} texels of {} in {} layer(s) and {} level(s)", image_.size[0], image_.size[1],
                       image_.size[2], format().name, image_.layers, image_.levels);
  }

  void requireSupport(const VkImageCreateInfo& info) const {
    VkImageFormatProperties most{};
    const VkResult result = api_.vkGetPhysicalDeviceImageFormatProperties(device_.physical, info.format, info.imageType,
                                                                          info.tiling, info.usage, info.flags, &most);
    if (result != VK_SUCCESS || info.extent.width > most.maxExtent.width ||
        info.extent.height > most.maxExtent.height || info.extent.depth > most.maxExtent.depth ||
        info.arrayLayers > most.maxArrayLayers) {
      device_.lacks(fmt::format("images like '{}', with {}", resource_.name, describeImage()));
    }
  }

  void placeLevels() {
    VkDeviceSize offset = 0;
    for (uint32_t level = 0; level < image_.levels; ++level) {
      const auto side = [&](size_t axis) { return std::max(image_.size[axis] >> level, 1U); };
      made_.levels.push_back({.bufferOffset = offset,
                              .imageSubresource = {made_.range.aspectMask, level, 0, image_.layers},
                              .imageExtent = {side(0), side(1), side(2)}});
      offset += VkDeviceSize{format().texelBytes} * side(0) * side(1) * side(2) * image_.layers;
    }
    if (offset != bytes().size())
      fail(fmt::format("has {} bytes, but {} take {}", bytes().size(), describeImage(), offset));
  }

  void image(VkImageUsageFlags usage) {
    if (shape_.multisampled) throw Stop(Status::Unavailable, "a multisampled image cannot be filled from bytes");
    if (!job_.images.contains(made_.binding)) fail("is an image, and was given no size");
    if (!fitsShape(image_, shape_)) {
      fail(fmt::format("is a {} image{}, so it cannot have {}", shape_.dimension, shape_.arrayed ? " array" : "",
                       describeImage()));
    }
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = shape_.dimension == "cube" ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
        .imageType = imageType(shape_),
        .format = format().format,
        .extent = {image_.size[0], image_.size[1], image_.size[2]},
        .mipLevels = image_.levels,
        .arrayLayers = image_.layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    requireSupport(info);
    const VkImageAspectFlags aspect = format().isDepth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    made_.range = {aspect, 0, image_.levels, 0, image_.layers};
    placeLevels();
    buffer(VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);

    made_.image = objects_.make(api_.vkCreateImage, api_.vkDestroyImage, info, "an image");
    VkMemoryRequirements requirements;
    api_.vkGetImageMemoryRequirements(device_.handle, made_.image, &requirements);
    check(api_.vkBindImageMemory(device_.handle, made_.image, objects_.allocate(requirements, 0), 0),
          "bind an image's memory");
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = made_.image,
                                     .viewType = viewType(shape_),
                                     .format = info.format,
                                     .subresourceRange = made_.range};
    made_.view.imageView = objects_.make(api_.vkCreateImageView, api_.vkDestroyImageView, view, "an image view");
    made_.view.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  }

  // The runner's enumerations are in Vulkan's order.
  void sampler() {
    const Sampler sampler = valueOrDefault(job_.samplers, made_.binding);
    const auto address = static_cast<VkSamplerAddressMode>(sampler.address);
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = static_cast<VkFilter>(sampler.magFilter),
        .minFilter = static_cast<VkFilter>(sampler.minFilter),
        .mipmapMode = static_cast<VkSamplerMipmapMode>(sampler.levelFilter),
        .addressModeU = address,
        .addressModeV = address,
        .addressModeW = address,
        .mipLodBias = sampler.lodBias,
        .compareEnable = sampler.comparison ? VK_TRUE : VK_FALSE,
        .compareOp = static_cast<VkCompareOp>(sampler.comparison.value_or(Comparison::Never)),
        .minLod = sampler.minLod,
        .maxLod = sampler.maxLod};
    made_.view.sampler = objects_.make(api_.vkCreateSampler, api_.vkDestroySampler, info, "a sampler");
  }

  Objects& objects_;
  const Api& api_;
  const Device& device_;
  const Resource& resource_;
  const ImageInfo shape_;
  const Job& job_;
  const Image image_;
  Descriptor made_;
};

/// An unbounded array has the elements that the job gives it.
std::set<Binding> elementsOf(const Resource& resource, const Job& job) {
  std::set<Binding> elements;
  const auto offer = [&](Binding binding) {
    const bool isOtherKind = job.heapKinds.contains(binding) && job.heapKinds.at(binding) != resource.kind;
    if (binding.set == resource.set && binding.binding == resource.binding && !isOtherKind) elements.insert(binding);
  };
  if (resource.count == 0) {
    for (const auto& buffer : job.buffers) offer(buffer.first);
    for (const auto& sampler : job.samplers) offer(sampler.first);
  }
  const uint32_t required = elements.empty() ? std::max(resource.count, 1U) : 0;
  for (uint32_t element = 0; element < required; ++element) elements.insert({resource.set, resource.binding, element});
  return elements;
}

}  // namespace

std::vector<Descriptor> createDescriptors(Objects& objects, const Resource& resource, const Job& job) {
  if (resource.count > kMostDescriptors) tooMany(resource);
  std::vector<Descriptor> descriptors;
  for (const Binding binding : elementsOf(resource, job)) {
    if (binding.element >= kMostDescriptors) tooMany(resource);
    descriptors.push_back(DescriptorMaker(objects, resource, job, binding).make());
  }
  return descriptors;
}

}  // namespace shadeport::run::vulkan
