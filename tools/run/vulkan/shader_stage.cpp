#include "run/vulkan/shader_stage.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstring>

#include "run/formats.h"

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
  for (size_t axis = 0; axis < 3 && reflection.stage == Stage::Compute; ++axis) {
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

size_t bytesIn(const SpecConstant& constant) {
  const auto has = [&](const char* part) { return constant.type.find(part) != std::string::npos; };
  return has("64") || has("double") ? 8 : has("16") || has("half") ? 2 : has("8") ? 1 : 4;
}

uint64_t bitsOf(const SpecConstant& constant) {
  const double* real = std::get_if<double>(&constant.value);
  if (!real) return std::visit([](auto value) { return static_cast<uint64_t>(value); }, constant.value);
  if (bytesIn(constant) == sizeof(double)) return std::bit_cast<uint64_t>(*real);
  std::array<uint8_t, sizeof(uint64_t)> bytes{};
  encodeTexel(findFormat(bytesIn(constant) == 2 ? "r16f" : "r32f"), {{static_cast<float>(*real)}}, bytes.data());
  return std::bit_cast<uint64_t>(bytes);
}

}  // namespace

std::vector<uint32_t> wordsOf(const std::string& code) {
  std::vector<uint32_t> words(code.size() / sizeof(uint32_t));
  std::memcpy(words.data(), code.data(), words.size() * sizeof(uint32_t));
  return words;
}

ShaderStage::ShaderStage(Objects& objects, const Kernel& kernel, VkShaderStageFlagBits stage) {
  const Api& api = objects.api;
  const std::vector<uint32_t> words = wordsOf(kernel.code);
  requireSupport(objects.device, kernel, words);
  specialize(kernel);
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = words.size() * sizeof(uint32_t),
                                      .pCode = words.data()};
  wave_ = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
           .requiredSubgroupSize = objects.device.requiredWave.value_or(0)};
  info_ = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
           .pNext = objects.device.requiredWave && stage == VK_SHADER_STAGE_COMPUTE_BIT ? &wave_ : nullptr,
           .stage = stage,
           .module = objects.make(api.vkCreateShaderModule, api.vkDestroyShaderModule, code, "a shader module"),
           .pName = kernel.reflection.function.c_str(),
           .pSpecializationInfo = entries_.empty() ? nullptr : &specialization_};
}

void ShaderStage::specialize(const Kernel& kernel) {
  for (const SpecConstant& constant : kernel.reflection.specConstants) {
    if (!kernel.job->specOverrides.contains(constant.id)) continue;
    entries_.push_back({constant.id, static_cast<uint32_t>(values_.size() * sizeof(uint64_t)), bytesIn(constant)});
    values_.push_back(bitsOf(constant));
  }
  specialization_ = {countOf(entries_), entries_.data(), values_.size() * sizeof(uint64_t), values_.data()};
}

}  // namespace shadeport::run::vulkan
