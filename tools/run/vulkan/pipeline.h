#pragma once

#include "run/kernel.h"
#include "run/vulkan/shader_stage.h"

namespace shadeport::run::vulkan {

VkPipeline createComputePipeline(Objects& objects, const ShaderStage& stage, VkPipelineLayout layout);

/// Runs one kernel of SPIR-V in this process. Throws Stop.
Outcome runPipeline(const Device& device, const Kernel& kernel);

}  // namespace shadeport::run::vulkan
