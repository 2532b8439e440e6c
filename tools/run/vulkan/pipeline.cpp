#include "run/vulkan/pipeline.h"

#include "run/print.h"
#include "run/vulkan/descriptor_sets.h"
#include "run/vulkan/printf_patch.h"
#include "run/vulkan/shader_stage.h"

namespace shadeport::run::vulkan {

namespace {

Outcome dispatch(const Device& device, const Kernel& kernel) {
  Objects objects(device);
  const ShaderStage stage(objects, kernel, VK_SHADER_STAGE_COMPUTE_BIT);
  const DescriptorSets resources(objects, kernel, VK_SHADER_STAGE_COMPUTE_BIT);
  VkPipeline pipeline = createComputePipeline(objects, stage, resources.pipelineLayout());

  const Commands commands(objects);
  resources.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
  device.api.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  const auto [x, y, z] = kernel.job->groups;
  device.api.vkCmdDispatch(commands.handle, x, y, z);
  resources.readBack(commands);
  commands.submit();
  return resources.outcome();
}

Binding freeBinding(const Kernel& kernel) {
  Binding binding;
  while (kernel.job->buffers.contains(binding) || declarationOf(kernel.reflection, *kernel.job, binding))
    ++binding.binding;
  return binding;
}

}  // namespace

VkPipeline createComputePipeline(Objects& objects, const ShaderStage& stage, VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info(), .layout = layout};
  const auto create = [&](VkDevice device, const auto* one, const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return objects.api.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, one, allocator, made);
  };
  return objects.make(create, objects.api.vkDestroyPipeline, info, "the pipeline");
}

Outcome runPipeline(const Device& device, const Kernel& kernel) {
  const Binding binding = freeBinding(kernel);
  const std::optional<PatchedModule> patched = patchPrintf(wordsOf(kernel.code), binding);
  if (!patched) return dispatch(device, kernel);

  Job job = *kernel.job;
  job.buffers[binding] = emptyPrintBuffer();
  Kernel printing{"", kernel.reflection, &job};
  printing.code.assign(reinterpret_cast<const char*>(patched->words.data()), patched->words.size() * sizeof(uint32_t));
  printing.reflection.resources.push_back({.name = "the print buffer", .binding = binding.binding});
  Outcome outcome = dispatch(device, printing);
  outcome.printed = readPrintBuffer(outcome.buffers.extract(binding).mapped(), patched->formats);
  return outcome;
}

}  // namespace shadeport::run::vulkan
