#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/vulkan/api.h"
#include "run/vulkan/features.h"

namespace shadeport::run::vulkan {

/// A Vulkan device with all its features enabled. It lasts until the process ends.
struct Device {
  /// Stops the job as unavailable if there is no device, or none with waves of that width. See `loadApi`.
  explicit Device(std::optional<uint32_t> wave);

  /// Stops the job as unavailable, saying that the device lacks `what`.
  [[noreturn]] void lacks(std::string_view what) const;

  void require(std::string_view feature) const;

  Api api;
  VkPhysicalDevice physical;
  Features features;
  VkPhysicalDeviceProperties properties{};
  std::optional<uint32_t> requiredWave;  ///< Set where each pipeline must ask for its width.
  uint32_t queueFamily = 0;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
};

/// The Vulkan objects of one dispatch, which are destroyed with it.
class Objects {
 public:
  explicit Objects(const Device& device) : device(device), api(device.api) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  template <typename Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <typename Create, typename Info, typename Handle>
  Handle make(Create create, Destroy<Handle> destroy, const Info& info, std::string_view what) {
    Handle object{};
    check(create(device.handle, &info, nullptr, &object), "create " + std::string(what));
    destructors_.emplace_back([this, destroy, object] { destroy(device.handle, object, nullptr); });
    return object;
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags);

  const Device& device;
  const Api& api;

 private:
  std::vector<std::function<void()>> destructors_;
};

}  // namespace shadeport::run::vulkan
