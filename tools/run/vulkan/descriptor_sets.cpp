#include "run/vulkan/descriptor_sets.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "run/stop.h"

namespace shadeport::run::vulkan {
namespace {

bool isForSampling(ResourceKind kind) {
  return kind == ResourceKind::SampledImage || kind == ResourceKind::Sampler ||
         kind == ResourceKind::CombinedImageSampler;
}

/// Several declarations may look at one binding. An image and a sampler there share a combined descriptor, and the
/// elements of an unbounded array may be of any kinds.
Resource resourceFor(const Kernel& kernel, Binding binding) {
  Resource chosen = *declarationOf(kernel.reflection, *kernel.job, binding);
  for (const Resource& other : kernel.reflection.resources) {
    if (other.set != chosen.set || other.binding != chosen.binding || other.kind == chosen.kind) continue;
    if (isForSampling(chosen.kind) && isForSampling(other.kind) && !kernel.job->heapKinds.contains(binding)) {
      if (!chosen.image) chosen.image = other.image;
      chosen.kind = ResourceKind::CombinedImageSampler;
    } else if (chosen.count != 0) {
      throw Stop(Status::Failed, fmt::format("'{}' and '{}' are of different kinds, but share binding {}", chosen.name,
                                             other.name, toString(binding)));
    }
  }
  return chosen;
}

/// Each element of each resource. An unbounded array has those that the job gives it.
std::set<Binding> elementsOf(const Kernel& kernel) {
  std::set<Binding> elements;
  for (const Resource& resource : kernel.reflection.resources) {
    if (resource.count > kMostDescriptors) tooManyDescriptors(resource.name);
    bool isGiven = false;
    const auto offer = [&](Binding binding) {
      if (resource.count != 0 || binding.set != resource.set || binding.binding != resource.binding) return;
      if (binding.element >= kMostDescriptors) tooManyDescriptors(resource.name);
      elements.insert(binding);
      isGiven = true;
    };
    for (const auto& buffer : kernel.job->buffers) offer(buffer.first);
    for (const auto& sampler : kernel.job->samplers) offer(sampler.first);
    for (uint32_t element = 0; !isGiven && element < std::max(resource.count, 1U); ++element)
      elements.insert({resource.set, resource.binding, element});
  }
  return elements;
}

std::vector<Descriptor> createDescriptors(Objects& objects, const Kernel& kernel) {
  std::vector<Descriptor> descriptors;
  for (const Binding binding : elementsOf(kernel))
    descriptors.push_back(createDescriptor(objects, resourceFor(kernel, binding), *kernel.job, binding));
  return descriptors;
}

std::vector<VkBufferImageCopy> copiesOf(const Descriptor& descriptor) {
  std::vector<VkBufferImageCopy> copies;
  for (const auto& [size, offset] : descriptor.layout.levels) {
    copies.push_back({.bufferOffset = offset,
                      .imageSubresource = {descriptor.range.aspectMask, countOf(copies), 0, descriptor.layout.layers},
                      .imageExtent = {size[0], size[1], size[2]}});
  }
  return copies;
}

void makeGeneral(const Commands& commands, const Descriptor& descriptor) {
  const Api& api = commands.device.api;
  const VkImageMemoryBarrier transition{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = descriptor.image,
                                        .subresourceRange = descriptor.range};
  api.vkCmdPipelineBarrier(commands.handle, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                           nullptr, 0, nullptr, 1, &transition);
}

/// One binding of a set.
struct Range {
  std::vector<VkDescriptorType> types;  ///< Only a heap has several.
  uint32_t size = 0;
  uint32_t filled = 0;

  VkDescriptorType type() const { return types.size() == 1 ? types[0] : VK_DESCRIPTOR_TYPE_MUTABLE_EXT; }
};
using Ranges = std::map<uint32_t, Range>;

VkDescriptorSetLayout createLayout(Objects& objects, const Ranges& ranges, VkShaderStageFlags stages) {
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
    bindings.push_back({binding, range.type(), range.size, stages});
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

DescriptorSets::DescriptorSets(Objects& objects, const Kernel& kernel, VkShaderStageFlags stages)
    : DescriptorSets(objects, kernel, stages, createDescriptors(objects, kernel)) {}

DescriptorSets::DescriptorSets(Objects& objects, const Kernel& kernel, VkShaderStageFlags stages,
                               std::vector<Descriptor> descriptors)
    : objects_(objects), kernel_(kernel), stages_(stages), descriptors_(std::move(descriptors)) {
  if (!descriptors_.empty()) createSets();
  writeAddresses();

  const VkPushConstantRange range{stages, 0, countOf(pushConstants_)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = countOf(layouts_),
                                        .pSetLayouts = layouts_.data(),
                                        .pushConstantRangeCount = pushConstants_.empty() ? 0U : 1U,
                                        .pPushConstantRanges = &range};
  pipelineLayout_ =
      objects.make(objects.api.vkCreatePipelineLayout, objects.api.vkDestroyPipelineLayout, info, "a pipeline layout");
}

void DescriptorSets::createSets() {
  std::vector<Ranges> ranges(descriptors_.back().binding.set + 1);
  for (const Descriptor& descriptor : descriptors_) {
    Range& range = ranges[descriptor.binding.set][descriptor.binding.binding];
    if (std::ranges::count(range.types, descriptor.type) == 0) range.types.push_back(descriptor.type);
    range.size = descriptor.binding.element + 1;
    ++range.filled;
  }
  for (const Ranges& set : ranges) layouts_.push_back(createLayout(objects_, set, stages_));
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = createPool(objects_, ranges),
                                         .descriptorSetCount = countOf(layouts_),
                                         .pSetLayouts = layouts_.data()};
  sets_.resize(layouts_.size());
  check(objects_.api.vkAllocateDescriptorSets(objects_.device.handle, &info, sets_.data()), "allocate descriptor sets");
  for (const Descriptor& descriptor : descriptors_) write(objects_.device, sets_[descriptor.binding.set], descriptor);
}

// A buffer that only addresses lead to is in no set.
const Descriptor& DescriptorSets::bufferAt(Binding binding) {
  const auto found = std::ranges::find(descriptors_, binding, &Descriptor::binding);
  if (found != descriptors_.end()) return *found;
  const Resource undeclared{.name = "an addressed buffer", .set = binding.set, .binding = binding.binding};
  return descriptors_.emplace_back(createDescriptor(objects_, undeclared, *kernel_.job, binding));
}

uint64_t DescriptorSets::addressOf(Binding buffer) {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = bufferAt(buffer).buffer.buffer};
  return objects_.api.vkGetBufferDeviceAddress(objects_.device.handle, &info);
}

void DescriptorSets::writeAddresses() {
  const Job& job = *kernel_.job;
  pushConstants_ = initialPushConstants(job, *this);
  pushConstants_.resize((kernel_.reflection.pushConstants.value_or(PushConstants{}).size + 3) / 4 * 4);
  std::set<Binding> holders;
  for (const Address& address : job.addresses) {
    if (!address.holder || !holders.insert(*address.holder).second) continue;
    const Bytes bytes = initialBytes(job, *address.holder, *this);
    std::ranges::copy(bytes, bufferAt(*address.holder).mapped);
  }
}

void DescriptorSets::refill() {
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.mapped) std::ranges::copy(kernel_.job->buffers.at(descriptor.binding), descriptor.mapped);
  }
  writeAddresses();
}

void DescriptorSets::copyImage(const Commands& commands, const Descriptor& descriptor, bool toImage) const {
  if (descriptor.layout.samples > 1) return copySamples(commands, descriptor, toImage);
  const std::vector<VkBufferImageCopy> copies = copiesOf(descriptor);
  if (toImage) {
    objects_.api.vkCmdCopyBufferToImage(commands.handle, descriptor.buffer.buffer, descriptor.image,
                                        VK_IMAGE_LAYOUT_GENERAL, countOf(copies), copies.data());
  } else {
    objects_.api.vkCmdCopyImageToBuffer(commands.handle, descriptor.image, VK_IMAGE_LAYOUT_GENERAL,
                                        descriptor.buffer.buffer, countOf(copies), copies.data());
  }
}

void DescriptorSets::bind(const Commands& commands, VkPipelineBindPoint point) const {
  const Api& api = objects_.api;
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.image == VK_NULL_HANDLE) continue;
    makeGeneral(commands, descriptor);
    copyImage(commands, descriptor, true);
  }
  commands.barrier();
  if (!sets_.empty())
    api.vkCmdBindDescriptorSets(commands.handle, point, pipelineLayout_, 0, countOf(sets_), sets_.data(), 0, nullptr);
  if (!pushConstants_.empty())
    api.vkCmdPushConstants(commands.handle, pipelineLayout_, stages_, 0, countOf(pushConstants_),
                           pushConstants_.data());
}

void DescriptorSets::readBack(const Commands& commands) const {
  commands.barrier();
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) copyImage(commands, descriptor, false);
  }
  commands.barrier();
}

Outcome DescriptorSets::outcome() const {
  Buffers changed;
  for (const Descriptor& descriptor : descriptors_) {
    if (descriptor.mapped)
      changed[descriptor.binding].assign(descriptor.mapped, descriptor.mapped + descriptor.buffer.range);
  }
  return outcomeOf(kernel_, std::move(changed));
}

}  // namespace shadeport::run::vulkan
