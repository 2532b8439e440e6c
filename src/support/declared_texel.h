#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace shadeport {

enum class Normalisation : uint8_t { None, Unsigned, Signed };

/// What HLSL declares of a writable image that has no format, as in `RWTexture2D<unorm float2>`. SPIR-V cannot say it.
struct DeclaredTexel {
  uint8_t channels = 4;
  Normalisation normalisation = Normalisation::None;

  bool operator==(const DeclaredTexel&) const = default;
};

/// By the images' names.
using DeclaredTexels = std::map<std::string, DeclaredTexel>;

}  // namespace shadeport
