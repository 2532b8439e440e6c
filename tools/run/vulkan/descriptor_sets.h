#pragma once

#include <vector>

#include "run/kernel.h"
#include "run/vulkan/descriptors.h"

namespace shadeport::run::vulkan {

/// All of a kernel's resources, filled from its job and ready to be bound.
struct DescriptorSets {
  DescriptorSets(Objects& objects, const Kernel& kernel);

  std::vector<Descriptor> descriptors;
  std::vector<VkDescriptorSetLayout> layouts;
  std::vector<VkDescriptorSet> sets;
};

}  // namespace shadeport::run::vulkan
