#include "run/vulkan/descriptor_sets.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "run/vulkan/stop.h"

namespace shadeport::run::vulkan {
namespace {

/// Several declarations may look at one binding. An image and a sampler there share a combined descriptor.
std::vector<Resource> distinctResources(const Kernel& kernel) {
  const auto samples = [](ResourceKind kind) {
    return kind == ResourceKind::SampledImage || kind == ResourceKind::Sampler ||
           kind == ResourceKind::CombinedImageSampler;
  };
  std::vector<Resource> merged;
  for (const Resource& resource : kernel.reflection.resources) {
    const bool isHeap = resource.count == 0 && !kernel.job->heapKinds.empty();
    const auto first = std::ranges::find_if(merged, [&](const Resource& other) {
      return other.set == resource.set && other.binding == resource.binding && (!isHeap || other.kind == resource.kind);
    });
    if (first == merged.end()) {
      merged.push_back(resource);
    } else if (first->kind != resource.kind) {
      if (!samples(first->kind) || !samples(resource.kind)) {
        throw Stop(Status::Failed,
                   fmt::format("'{}' and '{}' are of different kinds, but share binding {}", first->name, resource.name,
                               toString(Binding{resource.set, resource.binding})));
      }
      if (resource.image) *first = resource;
      first->kind = ResourceKind::CombinedImageSampler;
    }
  }
  return merged;
}

/// One binding of a set.
struct Range {
  std::vector<VkDescriptorType> types;  ///< Only a heap has several.
  uint32_t size = 0;
  uint32_t filled = 0;

  VkDescriptorType type() const { return types.size() == 1 ? types[0] : VK_DESCRIPTOR_TYPE_MUTABLE_EXT; }
};
using Ranges = std::map<uint32_t, Range>;

VkDescriptorSetLayout createLayout(Objects& objects, const Ranges& ranges) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorBindingFlags> flags;
  std::vector<VkMutableDescriptorTypeListEXT> typeLists;
  bool hasHeap = false;
  for (const auto& [binding, range] : ranges) {
    const bool isHeap = range.types.size() > 1;
    const bool hasGaps = range.filled < range.size;
    if (isHeap) objects.device.require("mutableDescriptorType");
    if (hasGaps) objects.device.require("descriptorBindingPartiallyBound");
    hasHeap |= isHeap;
    bindings.push_back({binding, range.type(), range.size, VK_SHADER_STAGE_COMPUTE_BIT});
    flags.push_back(hasGaps ? VkDescriptorBindingFlags{VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT} : 0);
    typeLists.push_back({isHeap ? countOf(range.types) : 0, range.types.data()});
  }
  const VkMutableDescriptorTypeCreateInfoEXT heaps{.sType = VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT,
                                                   .mutableDescriptorTypeListCount = countOf(typeLists),
                                                   .pMutableDescriptorTypeLists = typeLists.data()};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo gaps{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .pNext = hasHeap ? &heaps : nullptr,
      .bindingCount = countOf(flags),
      .pBindingFlags = flags.data()};
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .pNext = &gaps,
                                             .bindingCount = countOf(bindings),
                                             .pBindings = bindings.data()};
  return objects.make(objects.api.vkCreateDescriptorSetLayout, objects.api.vkDestroyDescriptorSetLayout, info,
                      "a set layout");
}

VkDescriptorPool createPool(Objects& objects, const std::vector<Ranges>& sets) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Ranges& ranges : sets) {
    for (const auto& [binding, range] : ranges) sizes.push_back({range.type(), range.size});
  }
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = countOf(sets),
                                        .poolSizeCount = countOf(sizes),
                                        .pPoolSizes = sizes.data()};
  return objects.make(objects.api.vkCreateDescriptorPool, objects.api.vkDestroyDescriptorPool, info,
                      "a descriptor pool");
}

void write(const Device& device, VkDescriptorSet set, const Descriptor& descriptor) {
  const VkWriteDescriptorSet update{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    .dstSet = set,
                                    .dstBinding = descriptor.binding.binding,
                                    .dstArrayElement = descriptor.binding.element,
                                    .descriptorCount = 1,
                                    .descriptorType = descriptor.type,
                                    .pImageInfo = &descriptor.view,
                                    .pBufferInfo = &descriptor.buffer,
                                    .pTexelBufferView = &descriptor.texelView};
  device.api.vkUpdateDescriptorSets(device.handle, 1, &update, 0, nullptr);
}

}  // namespace

DescriptorSets::DescriptorSets(Objects& objects, const Kernel& kernel) {
  std::vector<Ranges> ranges;
  for (const Resource& resource : distinctResources(kernel)) {
    const std::vector<Descriptor> elements = createDescriptors(objects, resource, *kernel.job);
    descriptors.insert(descriptors.end(), elements.begin(), elements.end());
    ranges.resize(std::max<size_t>(ranges.size(), resource.set + 1));
    Range& range = ranges[resource.set][resource.binding];
    range.types.push_back(elements.front().type);
    range.size = std::max(range.size, elements.back().binding.element + 1);
    range.filled += countOf(elements);
  }
  if (ranges.empty()) return;
  for (const Ranges& set : ranges) layouts.push_back(createLayout(objects, set));
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = createPool(objects, ranges),
                                         .descriptorSetCount = countOf(layouts),
                                         .pSetLayouts = layouts.data()};
  sets.resize(layouts.size());
  check(objects.api.vkAllocateDescriptorSets(objects.device.handle, &info, sets.data()), "allocate descriptor sets");
  for (const Descriptor& descriptor : descriptors) write(objects.device, sets[descriptor.binding.set], descriptor);
}

}  // namespace shadeport::run::vulkan
