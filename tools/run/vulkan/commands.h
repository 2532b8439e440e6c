#pragma once

#include "run/vulkan/device.h"

namespace shadeport::run::vulkan {

/// A command buffer that is being recorded.
struct Commands {
  explicit Commands(Objects& objects);

  /// Makes all that came before visible to all that follows, the host included.
  void barrier() const;
  /// Ends the recording, runs it and waits.
  void submit() const;

  const Device& device;
  VkCommandBuffer handle = VK_NULL_HANDLE;
};

}  // namespace shadeport::run::vulkan
