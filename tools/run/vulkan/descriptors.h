#pragma once

#include <cstdint>
#include <vector>

#include "run/runner.h"
#include "run/vulkan/device.h"

namespace shadeport::run::vulkan {

/// One element of one resource, filled from the job.
struct Descriptor {
  Binding binding;
  VkDescriptorType type{};
  VkDescriptorBufferInfo buffer{};  ///< An image's bytes pass through it too.
  const uint8_t* mapped = nullptr;  ///< The buffer's memory; null for a sampler.
  VkBufferView texelView = VK_NULL_HANDLE;
  VkDescriptorImageInfo view{};
  VkImage image = VK_NULL_HANDLE;
  VkImageSubresourceRange range{};
  std::vector<VkBufferImageCopy> levels;
};

/// A descriptor for each element of the resource. Stops the job if it does not describe them all.
std::vector<Descriptor> createDescriptors(Objects& objects, const Resource& resource, const Job& job);

}  // namespace shadeport::run::vulkan
