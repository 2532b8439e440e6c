#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace shadeport::run::vulkan {

/// A Vulkan instance and its functions. It lasts until the process ends.
struct Api {
  VkInstance instance = VK_NULL_HANDLE;
  bool driverChosenByUser = false;
#define FUNCTION(name) PFN_##name name = nullptr;
#include "run/vulkan/functions.def"
#undef FUNCTION
  PFN_vkGetInstanceProcAddr find = nullptr;

  /// A function that is not in the list.
  template <typename Function>
  Function load(const char* name) const {
    return reinterpret_cast<Function>(find(instance, name));
  }
};

/// Loads the Vulkan loader, and asks lavapipe for waves of `wave` lanes. Drivers read their settings from the
/// environment, which this changes, so call it once and in a process of its own.
Api loadApi(std::optional<uint32_t> wave);

/// Stops the job unless the call succeeded.
void check(VkResult result, std::string_view action);

template <typename Items>
uint32_t countOf(const Items& items) {
  return static_cast<uint32_t>(items.size());
}

/// The list from a function that first counts its items and then fills them in.
template <typename Item, typename List, typename... Arguments>
std::vector<Item> enumerate(List list, Arguments... arguments) {
  uint32_t count = 0;
  list(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  list(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

}  // namespace shadeport::run::vulkan
