#pragma once

#include <vector>

#include "run/kernel.h"
#include "run/vulkan/device.h"

namespace shadeport::run::vulkan {

std::vector<uint32_t> wordsOf(const std::string& code);

/// A kernel of SPIR-V as a stage of a pipeline, with its job's specialisation. Stops the job as unavailable if the
/// device lacks something that the module needs.
class ShaderStage {
 public:
  ShaderStage(Objects& objects, const Kernel& kernel, VkShaderStageFlagBits stage);
  ShaderStage(const ShaderStage&) = delete;
  ShaderStage& operator=(const ShaderStage&) = delete;

  /// Points into this object and the kernel.
  const VkPipelineShaderStageCreateInfo& info() const { return info_; }

 private:
  void specialize(const Kernel& kernel);

  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<uint64_t> values_;
  VkSpecializationInfo specialization_{};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave_{};
  VkPipelineShaderStageCreateInfo info_{};
};

}  // namespace shadeport::run::vulkan
