#pragma once

#include <cstdint>
#include <vector>

#include "run/images.h"
#include "run/vulkan/device.h"

namespace shadeport::run::vulkan {

/// One element of one resource, filled from the job.
struct Descriptor {
  Binding binding;
  VkDescriptorType type{};
  VkDescriptorBufferInfo buffer{};  ///< An image's bytes pass through it too.
  uint8_t* mapped = nullptr;        ///< The buffer's memory; null for a sampler.
  VkBufferView texelView = VK_NULL_HANDLE;
  VkDescriptorImageInfo view{};
  VkImage image = VK_NULL_HANDLE;
  VkImageSubresourceRange range{};
  ImageLayout layout;
};

/// Unsigned integers of the same size, through which a multisampled image is filled.
const Format& rawFormatOf(const Format& format);

/// Stops the job if it does not describe this element of the resource.
Descriptor createDescriptor(Objects& objects, const Resource& resource, const Job& job, Binding binding);

}  // namespace shadeport::run::vulkan
