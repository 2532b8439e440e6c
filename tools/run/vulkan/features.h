#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <vector>

#include "run/vulkan/api.h"

namespace shadeport::run::vulkan {

/// Every feature and extension of a device that a shader can use.
class Features {
 public:
  Features(const Api& api, VkPhysicalDevice device);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  /// For VkDeviceCreateInfo, to enable them all.
  const void* chain() const { return &blocks_.at(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2); }
  const std::vector<const char*>& extensions() const { return extensions_; }

  /// The name of something that the module needs and the device lacks; empty if it has them all.
  std::string_view missingFor(std::span<const uint32_t> words) const;
  /// Takes a member's name in a Vulkan feature struct.
  bool has(std::string_view feature) const;

 private:
  /// Every feature struct has this shape, so that one table serves those that old headers do not declare.
  struct Block {
    uint32_t type = 0;
    void* next = nullptr;
    std::array<VkBool32, 64> flags{};
  };

  bool hasFlag(uint32_t type, size_t offset) const;
  std::string_view missingForCapability(spv::Capability capability) const;
  std::string_view missingForExtension(std::string_view extension) const;

  std::map<uint32_t, Block> blocks_;
  std::vector<const char*> extensions_;
  VkSubgroupFeatureFlags waveOperations_ = 0;
};

}  // namespace shadeport::run::vulkan
