#include "run/vulkan/device.h"

#include <fmt/format.h>

#include <bit>

#include "run/stop.h"

namespace shadeport::run::vulkan {
namespace {

/// The first device of the user's drivers; without any, the one that runs on the CPU.
VkPhysicalDevice choosePhysicalDevice(const Api& api) {
  VkPhysicalDevice first = VK_NULL_HANDLE;
  for (VkPhysicalDevice device : enumerate<VkPhysicalDevice>(api.vkEnumeratePhysicalDevices, api.instance)) {
    VkPhysicalDeviceProperties properties;
    api.vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_2) continue;
    if (api.driverChosenByUser || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return device;
    if (first == VK_NULL_HANDLE) first = device;
  }
  if (first == VK_NULL_HANDLE) throw Stop(Status::Unavailable, "no device with Vulkan 1.2 was found");
  return first;
}

/// One that can also draw, if there is one.
uint32_t computeQueueFamily(const Device& device) {
  const auto families =
      enumerate<VkQueueFamilyProperties>(device.api.vkGetPhysicalDeviceQueueFamilyProperties, device.physical);
  for (const VkQueueFlags wanted :
       std::initializer_list<VkQueueFlags>{VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT, VK_QUEUE_COMPUTE_BIT}) {
    for (uint32_t index = 0; index < families.size(); ++index) {
      if ((families[index].queueFlags & wanted) == wanted) return index;
    }
  }
  device.lacks("a compute queue");
}

/// True if pipelines must ask for this width, false if it is the device's only one.
bool mustRequireWave(const Device& device, uint32_t wave) {
  VkPhysicalDeviceVulkan13Properties sizes{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties usual{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  if (device.properties.apiVersion >= VK_API_VERSION_1_3) usual.pNext = &sizes;
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &usual};
  device.api.vkGetPhysicalDeviceProperties2(device.physical, &all);

  const bool adjustable = sizes.minSubgroupSize != sizes.maxSubgroupSize &&
                          (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  const bool offered = adjustable
                           ? std::has_single_bit(wave) && wave >= sizes.minSubgroupSize && wave <= sizes.maxSubgroupSize
                           : wave == usual.subgroupSize;
  if (!offered) device.lacks(fmt::format("waves of {} lanes", wave));
  return adjustable;
}

}  // namespace

Device::Device(std::optional<uint32_t> wave)
    : api(loadApi(wave)), physical(choosePhysicalDevice(api)), features(api, physical) {
  api.vkGetPhysicalDeviceProperties(physical, &properties);
  if (wave && mustRequireWave(*this, *wave)) requiredWave = wave;
  queueFamily = computeQueueFamily(*this);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queueInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = queueFamily,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = features.chain(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queueInfo,
                                .enabledExtensionCount = static_cast<uint32_t>(features.extensions().size()),
                                .ppEnabledExtensionNames = features.extensions().data()};
  check(api.vkCreateDevice(physical, &info, nullptr, &handle), "create a device");
  api.vkGetDeviceQueue(handle, queueFamily, 0, &queue);
}

void Device::lacks(std::string_view what) const {
  throw Stop(Status::Unavailable, fmt::format("the Vulkan device '{}' lacks {}", properties.deviceName, what));
}

void Device::require(std::string_view feature) const {
  if (!features.has(feature)) lacks(feature);
}

Objects::~Objects() {
  for (; !destructors_.empty(); destructors_.pop_back()) destructors_.back()();
}

VkDeviceMemory Objects::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties memory;
  api.vkGetPhysicalDeviceMemoryProperties(device.physical, &memory);
  for (uint32_t index = 0; index < memory.memoryTypeCount; ++index) {
    const bool allowed = (requirements.memoryTypeBits >> index & 1U) != 0;
    if (!allowed || (memory.memoryTypes[index].propertyFlags & flags) != flags) continue;
    const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = device.features.has("bufferDeviceAddress") ? &addressed : nullptr,
                                    .allocationSize = requirements.size,
                                    .memoryTypeIndex = index};
    return make(api.vkAllocateMemory, api.vkFreeMemory, info, "a block of memory");
  }
  device.lacks("a suitable type of memory");
}

}  // namespace shadeport::run::vulkan
