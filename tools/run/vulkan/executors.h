#pragma once

#include <span>
#include <vector>

#include "run/kernel.h"
#include "run/runner.h"

namespace shadeport::run {

/// What the default driver has unless it is asked for another width.
inline constexpr uint32_t kLavapipeWave = 8;

/// Translates each job to SPIR-V and runs it on a Vulkan driver.
std::vector<Outcome> runOnVulkan(std::span<const Job> jobs);

/// Runs kernels whose code is a valid SPIR-V binary.
std::vector<Outcome> runSpirv(std::span<const Kernel> kernels);

/// The kernel's job with its HLSL as the source, or with DXC's SPIR-V of that if `dxc` is on the PATH. The group count
/// is one more buffer. Throws Stop with DXC's complaint.
Job jobForTranslatedHlsl(const Kernel& kernel);

/// Translates each job to HLSL, compiles that text back to SPIR-V and runs it on a Vulkan driver.
std::vector<Outcome> runThroughHlsl(std::span<const Job> jobs);

}  // namespace shadeport::run
