#include "run/vulkan/descriptors.h"

#include <fmt/format.h>

#include <algorithm>

namespace shadeport::run::vulkan {
namespace {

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

class DescriptorMaker {
 public:
  DescriptorMaker(Objects& objects, const Resource& resource, const Job& job, Binding binding)
      : objects_(objects),
        api_(objects.api),
        device_(objects.device),
        resource_(resource),
        shape_(resource.image.value_or(ImageInfo{})),
        job_(job),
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
  const Bytes& bytes() const {
    const Bytes& bytes = bytesAt(job_, made_.binding, resource_);
    if (bytes.empty()) reject(resource_, made_.binding, "is empty, which Vulkan does not allow");
    return bytes;
  }

  void buffer(VkBufferUsageFlags usage) {
    if (std::ranges::count(job_.addresses, made_.binding, &Address::target) != 0) {
      device_.require("bufferDeviceAddress");
      usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    }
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
    const Format& texel = *layOutImage(job_, made_.binding, resource_).format;
    const auto format = static_cast<VkFormat>(texel.vulkanFormat);
    VkFormatProperties support;
    api_.vkGetPhysicalDeviceFormatProperties(device_.physical, format, &support);
    if ((support.bufferFeatures & feature) == 0)
      device_.lacks(fmt::format("texel buffers of the format {}", texel.name));
    buffer(usage);
    const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = made_.buffer.buffer,
                                      .format = format,
                                      .range = VK_WHOLE_SIZE};
    made_.texelView = objects_.make(api_.vkCreateBufferView, api_.vkDestroyBufferView, info, "a texel buffer");
  }

  void requireSupport(const VkImageCreateInfo& info) const {
    VkImageFormatProperties most{};
    const VkResult result = api_.vkGetPhysicalDeviceImageFormatProperties(device_.physical, info.format, info.imageType,
                                                                          info.tiling, info.usage, info.flags, &most);
    if (result != VK_SUCCESS || info.extent.width > most.maxExtent.width ||
        info.extent.height > most.maxExtent.height || info.extent.depth > most.maxExtent.depth ||
        info.arrayLayers > most.maxArrayLayers || (most.sampleCounts & info.samples) == 0) {
      device_.lacks(fmt::format("images like '{}', with {}", resource_.name, describe(made_.layout)));
    }
  }

  void image(VkImageUsageFlags usage) {
    const ImageLayout& layout = made_.layout = layOutImage(job_, made_.binding, resource_);
    const auto [width, height, depth] = layout.levels[0].size;
    const bool hasSamples = layout.samples > 1;
    // No comparison can read a multisampled image, so one of depths may as well hold colours.
    const Format& format = hasSamples && layout.format->isDepth()
                               ? findFormat(layout.format->texelBytes() == 2 ? "r16" : "r32f")
                               : *layout.format;
    VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                           .imageType = imageType(shape_),
                           .format = static_cast<VkFormat>((hasSamples ? rawFormatOf(format) : format).vulkanFormat),
                           .extent = {width, height, depth},
                           .mipLevels = countOf(layout.levels),
                           .arrayLayers = layout.layers,
                           .samples = static_cast<VkSampleCountFlagBits>(layout.samples),
                           .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    if (shape_.dimension == "cube") info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    if (hasSamples) {
      info.flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
      info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    }
    requireSupport(info);
    const VkImageAspectFlags aspect = format.isDepth() ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    made_.range = {aspect, 0, countOf(layout.levels), 0, layout.layers};
    buffer(hasSamples ? VkBufferUsageFlags{VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT}
                      : VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);

    made_.image = objects_.make(api_.vkCreateImage, api_.vkDestroyImage, info, "an image");
    VkMemoryRequirements requirements;
    api_.vkGetImageMemoryRequirements(device_.handle, made_.image, &requirements);
    check(api_.vkBindImageMemory(device_.handle, made_.image, objects_.allocate(requirements, 0), 0),
          "bind an image's memory");
    const VkImageViewUsageCreateInfo use{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .pNext = &use,
                                     .image = made_.image,
                                     .viewType = viewType(shape_),
                                     .format = static_cast<VkFormat>(format.vulkanFormat),
                                     .subresourceRange = made_.range};
    made_.view.imageView = objects_.make(api_.vkCreateImageView, api_.vkDestroyImageView, view, "an image view");
    made_.view.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
  }

  // The runner's enumerations are in Vulkan's order.
  void sampler() {
    const Sampler sampler = samplerAt(job_, made_.binding);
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
  Descriptor made_;
};

}  // namespace

Descriptor createDescriptor(Objects& objects, const Resource& resource, const Job& job, Binding binding) {
  return DescriptorMaker(objects, resource, job, binding).make();
}

}  // namespace shadeport::run::vulkan
