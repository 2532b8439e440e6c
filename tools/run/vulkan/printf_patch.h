#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/runner.h"

namespace shadeport::run::vulkan {

struct PatchedModule {
  std::vector<uint32_t> words;
  std::vector<std::string> formats;
};

/// Drivers ignore debug printf, so each call becomes a record in a print buffer at `buffer`. Gives nothing for a module
/// that does not print. The module must be valid.
std::optional<PatchedModule> patchPrintf(std::span<const uint32_t> words, Binding buffer);

}  // namespace shadeport::run::vulkan
