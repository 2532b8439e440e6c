#pragma once

#include "run/kernel.h"
#include "run/vulkan/device.h"

namespace shadeport::run::vulkan {

/// Runs one kernel of SPIR-V in this process, and gives the job's buffers after it. Throws Stop.
Buffers runPipeline(const Device& device, const Kernel& kernel);

}  // namespace shadeport::run::vulkan
