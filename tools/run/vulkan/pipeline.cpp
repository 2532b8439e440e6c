#include "run/vulkan/pipeline.h"

#include <algorithm>

#include "run/print.h"
#include "run/vulkan/descriptor_sets.h"
#include "run/vulkan/printf_patch.h"
#include "run/vulkan/shader_stage.h"

namespace shadeport::run::vulkan {

namespace {

/// Times a stretch of commands by the device's clock.
class Stopwatch {
 public:
  explicit Stopwatch(Objects& objects) : device_(objects.device), api_(objects.api) {
    const VkQueryPoolCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    if (device_.properties.limits.timestampComputeAndGraphics == VK_TRUE)
      pool_ = objects.make(api_.vkCreateQueryPool, api_.vkDestroyQueryPool, info, "a query pool");
  }

  /// Mark 0 starts it, and mark 1 stops it.
  void mark(const Commands& commands, uint32_t which) const {
    if (pool_ == VK_NULL_HANDLE) return;
    api_.vkCmdResetQueryPool(commands.handle, pool_, which, 1);
    api_.vkCmdWriteTimestamp(commands.handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, which);
  }

  std::optional<double> seconds() const {
    if (pool_ == VK_NULL_HANDLE) return std::nullopt;
    std::array<uint64_t, 2> ticks{};
    check(api_.vkGetQueryPoolResults(device_.handle, pool_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read its clock");
    return static_cast<double>(ticks[1] - ticks[0]) * device_.properties.limits.timestampPeriod * 1e-9;
  }

 private:
  const Device& device_;
  const Api& api_;
  VkQueryPool pool_ = VK_NULL_HANDLE;
};

Outcome dispatch(const Device& device, const Kernel& kernel) {
  Objects objects(device);
  const ShaderStage stage(objects, kernel, VK_SHADER_STAGE_COMPUTE_BIT);
  DescriptorSets resources(objects, kernel, VK_SHADER_STAGE_COMPUTE_BIT);
  VkPipeline pipeline = createComputePipeline(objects, stage, resources.pipelineLayout());
  const Stopwatch stopwatch(objects);

  std::optional<double> best;
  for (uint32_t turn = 0; turn < std::max(kernel.job->repeats, 1U); ++turn) {
    if (turn != 0) resources.refill();
    const Commands commands(objects);
    resources.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    device.api.vkCmdBindPipeline(commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    const auto [x, y, z] = kernel.job->groups;
    stopwatch.mark(commands, 0);
    device.api.vkCmdDispatch(commands.handle, x, y, z);
    stopwatch.mark(commands, 1);
    resources.readBack(commands);
    commands.submit();
    best = best ? std::min(best, stopwatch.seconds()) : stopwatch.seconds();
  }
  Outcome outcome = resources.outcome();
  outcome.statistics.seconds = best;
  return outcome;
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
