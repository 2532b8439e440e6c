#pragma once

#include <span>
#include <vector>

#include "run/runner.h"

namespace shadeport::run {

/// Translates each job to SPIR-V and runs it on a Vulkan driver.
std::vector<Outcome> runOnVulkan(std::span<const Job> jobs);

/// Translates each job to HLSL, compiles that text back to SPIR-V and runs it on a Vulkan driver.
std::vector<Outcome> runThroughHlsl(std::span<const Job> jobs);

}  // namespace shadeport::run
