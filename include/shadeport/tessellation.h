#pragma once

#include <cstdint>
#include <optional>

namespace shadeport {

/// What a tessellation stage needs to know and does not say itself.
struct TessellationOptions {
  std::optional<uint32_t> patchSize;  ///< The number of input control points.
};

/// What a host needs to run a tessellation stage.
struct TessellationInfo {
  uint32_t inputPoints = 0;
  uint32_t outputPoints = 0;
};

}  // namespace shadeport
