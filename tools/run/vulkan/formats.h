#pragma once

#include <cstdint>
#include <string_view>

#include "run/vulkan/api.h"

namespace shadeport::run::vulkan {

struct Format {
  std::string_view name;
  VkFormat format;
  uint32_t texelBytes;

  bool isDepth() const { return name.starts_with("depth"); }
  bool holdsIntegers() const { return name.ends_with('i'); }
};

/// The format with this name in GLSL. Stops the job if there is none.
const Format& findFormat(std::string_view name);

}  // namespace shadeport::run::vulkan
