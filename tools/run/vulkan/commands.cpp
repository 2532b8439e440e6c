#include "run/vulkan/commands.h"

namespace shadeport::run::vulkan {

Commands::Commands(Objects& objects) : device(objects.device) {
  const Api& api = device.api;
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = device.queueFamily};
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = objects.make(api.vkCreateCommandPool, api.vkDestroyCommandPool, pool, "a command pool"),
      .commandBufferCount = 1};
  check(api.vkAllocateCommandBuffers(device.handle, &info, &handle), "allocate a command buffer");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(api.vkBeginCommandBuffer(handle, &begin), "begin a command buffer");
}

void Commands::barrier() const {
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  device.api.vkCmdPipelineBarrier(handle, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                                  nullptr, 0, nullptr);
}

void Commands::submit() const {
  check(device.api.vkEndCommandBuffer(handle), "end a command buffer");
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &handle};
  check(device.api.vkQueueSubmit(device.queue, 1, &info, VK_NULL_HANDLE), "submit the commands");
  check(device.api.vkQueueWaitIdle(device.queue), "finish the commands");
}

}  // namespace shadeport::run::vulkan
