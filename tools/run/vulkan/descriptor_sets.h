#pragma once

#include <vector>

#include "run/arguments.h"
#include "run/vulkan/commands.h"
#include "run/vulkan/descriptors.h"

namespace shadeport::run::vulkan {

/// All of a kernel's resources and push constants, filled from its job. For a pipeline of several stages, give it a
/// kernel whose reflection lists the resources of them all; a binding may appear more than once.
class DescriptorSets : BufferPlacement {
 public:
  DescriptorSets(Objects& objects, const Kernel& kernel, VkShaderStageFlags stages);

  VkPipelineLayout pipelineLayout() const { return pipelineLayout_; }
  /// Fills the images and binds everything. Record it before a render pass.
  void bind(const Commands& commands, VkPipelineBindPoint point) const;
  /// Copies the storage images back. Record it last, after any render pass.
  void readBack(const Commands& commands) const;
  /// After the commands have run.
  Outcome outcome() const;
  /// Puts the job's bytes back, for another run.
  void refill();

 private:
  DescriptorSets(Objects& objects, const Kernel& kernel, VkShaderStageFlags stages,
                 std::vector<Descriptor> descriptors);

  void createSets();
  void copyImage(const Commands& commands, const Descriptor& descriptor, bool toImage) const;
  void copySamples(const Commands& commands, const Descriptor& descriptor, bool toImage) const;
  const Descriptor& bufferAt(Binding binding);
  uint64_t addressOf(Binding buffer) override;
  void writeAddresses();

  Objects& objects_;
  const Kernel& kernel_;
  VkShaderStageFlags stages_;
  Bytes pushConstants_;
  std::vector<Descriptor> descriptors_;
  std::vector<VkDescriptorSetLayout> layouts_;
  std::vector<VkDescriptorSet> sets_;
  VkPipelineLayout pipelineLayout_ = VK_NULL_HANDLE;
};

}  // namespace shadeport::run::vulkan
