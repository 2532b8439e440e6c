#include "run/vulkan/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "run/vulkan/descriptor_sets.h"

namespace shadeport::run::vulkan {
namespace {

constexpr uint32_t kSpirv15 = 0x00010500;

/// A driver may do anything with a module that goes past what it offers, so that is refused first.
void requireSupport(const Device& device, const Kernel& kernel, std::span<const uint32_t> words) {
  const Reflection& reflection = kernel.reflection;
  if (words[1] > kSpirv15 && device.properties.apiVersion < VK_API_VERSION_1_3) device.lacks("Vulkan 1.3");
  if (const auto missing = device.features.missingFor(words); !missing.empty()) device.lacks(missing);
  for (const std::string& feature : reflection.requiredFeatures) device.require(feature);

  const auto atMost = [&](uint64_t needed, uint32_t limit, std::string_view what) {
    if (needed > limit) device.lacks(fmt::format("room for {} {} (its limit is {})", needed, what, limit));
  };
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  uint64_t threads = 1;
  for (size_t axis = 0; axis < 3; ++axis) {
    atMost(reflection.workgroupSize[axis], limits.maxComputeWorkGroupSize[axis], "threads along one axis of a group");
    atMost(kernel.job->groups[axis], limits.maxComputeWorkGroupCount[axis], "groups along one axis");
    threads *= reflection.workgroupSize[axis];
  }
  atMost(threads, limits.maxComputeWorkGroupInvocations, "threads in a group");
  atMost(reflection.sharedMemoryBytes, limits.maxComputeSharedMemorySize, "bytes of shared memory");
  if (reflection.pushConstants)
    atMost(reflection.pushConstants->size, limits.maxPushConstantsSize, "bytes of push constants");
  for (const Resource& resource : reflection.resources) {
    atMost(uint64_t{resource.set} + 1, limits.maxBoundDescriptorSets, "descriptor sets");
  }
}

std::vector<uint32_t> wordsOf(const std::string& code) {
  std::vector<uint32_t> words(code.size() / sizeof(uint32_t));
  std::memcpy(words.data(), code.data(), words.size() * sizeof(uint32_t));
  return words;
}

Bytes pushConstantsOf(const Kernel& kernel) {
  Bytes bytes = kernel.job->pushConstants;
  bytes.resize((kernel.reflection.pushConstants.value_or(PushConstants{}).size + 3) / 4 * 4);
  return bytes;
}

class Pipeline {
 public:
  Pipeline(const Device& device, const Kernel& kernel)
      : objects_(device),
        api_(device.api),
        device_(device),
        kernel_(kernel),
        words_(wordsOf(kernel.code)),
        pushConstants_(pushConstantsOf(kernel)),
        bound_(objects_, kernel) {
    createPipeline();
  }

  Buffers run() {
    VkCommandBuffer commands = beginCommands();
    fillImages(commands);
    barrier(commands);
    recordDispatch(commands);
    barrier(commands);
    readImages(commands);
    barrier(commands);
    submit(commands);

    Buffers buffers = kernel_.job->buffers;
    for (const Descriptor& descriptor : bound_.descriptors) {
      if (descriptor.mapped != nullptr)
        std::copy_n(descriptor.mapped, descriptor.buffer.range, buffers[descriptor.binding].begin());
    }
    return buffers;
  }

 private:
  void createPipeline() {
    const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, countOf(pushConstants_)};
    const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .setLayoutCount = countOf(bound_.layouts),
                                            .pSetLayouts = bound_.layouts.data(),
                                            .pushConstantRangeCount = pushConstants_.empty() ? 0U : 1U,
                                            .pPushConstantRanges = &range};
    layout_ = objects_.make(api_.vkCreatePipelineLayout, api_.vkDestroyPipelineLayout, layout, "a pipeline layout");

    const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = words_.size() * sizeof(uint32_t),
                                        .pCode = words_.data()};
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo wave{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = device_.requiredWave.value_or(0)};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .pNext = device_.requiredWave ? &wave : nullptr,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module =
                      objects_.make(api_.vkCreateShaderModule, api_.vkDestroyShaderModule, code, "a shader module"),
                  .pName = kernel_.reflection.function.c_str()},
        .layout = layout_};
    const auto create = [this](VkDevice device, const auto* one, const VkAllocationCallbacks* allocator,
                               VkPipeline* made) {
      return api_.vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, one, allocator, made);
    };
    pipeline_ = objects_.make(create, api_.vkDestroyPipeline, info, "the pipeline");
  }

  VkCommandBuffer beginCommands() {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = device_.queueFamily};
    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = objects_.make(api_.vkCreateCommandPool, api_.vkDestroyCommandPool, pool, "a command pool"),
        .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(api_.vkAllocateCommandBuffers(device_.handle, &info, &commands), "allocate a command buffer");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(api_.vkBeginCommandBuffer(commands, &begin), "begin a command buffer");
    return commands;
  }

  void fillImages(VkCommandBuffer commands) const {
    for (const Descriptor& descriptor : bound_.descriptors) {
      if (descriptor.image == VK_NULL_HANDLE) continue;
      const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                            .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                            .image = descriptor.image,
                                            .subresourceRange = descriptor.range};
      api_.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                nullptr, 0, nullptr, 1, &transition);
      api_.vkCmdCopyBufferToImage(commands, descriptor.buffer.buffer, descriptor.image, VK_IMAGE_LAYOUT_GENERAL,
                                  countOf(descriptor.levels), descriptor.levels.data());
    }
  }

  void recordDispatch(VkCommandBuffer commands) const {
    api_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    if (!bound_.sets.empty()) {
      api_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, countOf(bound_.sets),
                                   bound_.sets.data(), 0, nullptr);
    }
    if (!pushConstants_.empty()) {
      api_.vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, countOf(pushConstants_),
                              pushConstants_.data());
    }
    const auto [x, y, z] = kernel_.job->groups;
    api_.vkCmdDispatch(commands, x, y, z);
  }

  void readImages(VkCommandBuffer commands) const {
    for (const Descriptor& descriptor : bound_.descriptors) {
      if (descriptor.type != VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) continue;
      api_.vkCmdCopyImageToBuffer(commands, descriptor.image, VK_IMAGE_LAYOUT_GENERAL, descriptor.buffer.buffer,
                                  countOf(descriptor.levels), descriptor.levels.data());
    }
  }

  /// Makes all that came before visible to all that follows, the host included.
  void barrier(VkCommandBuffer commands) const {
    const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                 .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    api_.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                              nullptr, 0, nullptr);
  }

  void submit(VkCommandBuffer commands) const {
    check(api_.vkEndCommandBuffer(commands), "end a command buffer");
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(api_.vkQueueSubmit(device_.queue, 1, &info, VK_NULL_HANDLE), "submit the dispatch");
    check(api_.vkQueueWaitIdle(device_.queue), "finish the dispatch");
  }

  Objects objects_;
  const Api& api_;
  const Device& device_;
  const Kernel& kernel_;
  const std::vector<uint32_t> words_;
  const Bytes pushConstants_;
  const DescriptorSets bound_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace

Buffers runPipeline(const Device& device, const Kernel& kernel) {
  requireSupport(device, kernel, wordsOf(kernel.code));
  return Pipeline(device, kernel).run();
}

}  // namespace shadeport::run::vulkan
