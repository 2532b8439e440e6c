#include "run/vulkan/features.h"

#include <algorithm>
#include <cstddef>

namespace shadeport::run::vulkan {
namespace {

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

constexpr uint32_t kRotateFeatures = 1000416000;
constexpr uint32_t kReconvergenceFeatures = 1000434000;
constexpr uint32_t kQuadControlFeatures = 1000235000;
constexpr uint32_t kFloatControls2Features = 1000528000;
constexpr size_t kFirstFlag = sizeof(VkBaseOutStructure);

struct Extension {
  std::string_view spirvName;
  const char* name;
  uint32_t featureType;
};

constexpr Extension kExtensions[] = {
    {"SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence", kReconvergenceFeatures},
    {"SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate", kRotateFeatures},
    {"SPV_KHR_quad_control", "VK_KHR_shader_quad_control", kQuadControlFeatures},
    {"SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2", kFloatControls2Features},
    {"SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow",
     TYPE(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR)},
    {"SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout",
     TYPE(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives",
     TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"SPV_NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives",
     TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    {"SPV_KHR_shader_clock", "VK_KHR_shader_clock", TYPE(SHADER_CLOCK_FEATURES_KHR)},
    {"SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float", TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2", TYPE(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)},
    {"SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64", TYPE(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    {"SPV_NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned", 0},
    {"SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot", 0},
    {"SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote", 0},
    {"", "VK_EXT_mutable_descriptor_type", TYPE(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT)},
    {"", "VK_EXT_transform_feedback", TYPE(TRANSFORM_FEEDBACK_FEATURES_EXT)},
    // Makes a read out of bounds give zero, as it does on Direct3D.
    {"", "VK_EXT_robustness2", TYPE(ROBUSTNESS_2_FEATURES_EXT)},
};

struct Feature {
  spv::Capability capability;
  std::string_view name;
  uint32_t type;
  size_t offset;
};

#define FEATURE(capability, type, Struct, name) \
  Feature { spv::Capability::capability, #name, type, offsetof(Struct, name) }
#define V10(capability, name) \
  Feature { spv::Capability::capability, #name, TYPE(FEATURES_2), offsetof(VkPhysicalDeviceFeatures2, features.name) }
#define V11(capability, name) FEATURE(capability, TYPE(VULKAN_1_1_FEATURES), VkPhysicalDeviceVulkan11Features, name)
#define V12(capability, name) FEATURE(capability, TYPE(VULKAN_1_2_FEATURES), VkPhysicalDeviceVulkan12Features, name)
#define V13(capability, name) FEATURE(capability, TYPE(VULKAN_1_3_FEATURES), VkPhysicalDeviceVulkan13Features, name)

constexpr Feature kFeatures[] = {
    V10(Float64, shaderFloat64),
    V10(Tessellation, tessellationShader),
    V10(Geometry, geometryShader),
    V10(ClipDistance, shaderClipDistance),
    V10(CullDistance, shaderCullDistance),
    V10(Int64, shaderInt64),
    V10(Int16, shaderInt16),
    V10(ImageGatherExtended, shaderImageGatherExtended),
    V10(StorageImageMultisample, shaderStorageImageMultisample),
    V10(StorageImageExtendedFormats, shaderStorageImageExtendedFormats),
    V10(StorageImageWriteWithoutFormat, shaderStorageImageWriteWithoutFormat),
    V10(ImageCubeArray, imageCubeArray),
    V10(SampledCubeArray, imageCubeArray),
    V10(SparseResidency, shaderResourceResidency),
    V10(MinLod, shaderResourceMinLod),
    V11(StorageBuffer16BitAccess, storageBuffer16BitAccess),
    V11(UniformAndStorageBuffer16BitAccess, uniformAndStorageBuffer16BitAccess),
    V11(StoragePushConstant16, storagePushConstant16),
    V11(VariablePointersStorageBuffer, variablePointersStorageBuffer),
    V11(VariablePointers, variablePointers),
    V12(StorageBuffer8BitAccess, storageBuffer8BitAccess),
    V12(UniformAndStorageBuffer8BitAccess, uniformAndStorageBuffer8BitAccess),
    V12(StoragePushConstant8, storagePushConstant8),
    V12(Int64Atomics, shaderBufferInt64Atomics),
    V12(Float16, shaderFloat16),
    V12(Int8, shaderInt8),
    V12(RuntimeDescriptorArray, runtimeDescriptorArray),
    V12(UniformBufferArrayNonUniformIndexing, shaderUniformBufferArrayNonUniformIndexing),
    V12(SampledImageArrayNonUniformIndexing, shaderSampledImageArrayNonUniformIndexing),
    V12(StorageBufferArrayNonUniformIndexing, shaderStorageBufferArrayNonUniformIndexing),
    V12(StorageImageArrayNonUniformIndexing, shaderStorageImageArrayNonUniformIndexing),
    V12(UniformTexelBufferArrayNonUniformIndexing, shaderUniformTexelBufferArrayNonUniformIndexing),
    V12(StorageTexelBufferArrayNonUniformIndexing, shaderStorageTexelBufferArrayNonUniformIndexing),
    V12(PhysicalStorageBufferAddresses, bufferDeviceAddress),
    V12(VulkanMemoryModel, vulkanMemoryModel),
    V12(VulkanMemoryModelDeviceScope, vulkanMemoryModelDeviceScope),
    V13(DotProduct, shaderIntegerDotProduct),
    // No capability shows these; they are asked for by name.
    V10(Max, vertexPipelineStoresAndAtomics),
    V12(Max, descriptorBindingPartiallyBound),
    FEATURE(Max, TYPE(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT), VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT,
            mutableDescriptorType),
    FEATURE(TransformFeedback, TYPE(TRANSFORM_FEEDBACK_FEATURES_EXT), VkPhysicalDeviceTransformFeedbackFeaturesEXT,
            transformFeedback),
    V12(Max, scalarBlockLayout),
    V12(Max, uniformBufferStandardLayout),
    {spv::Capability::ComputeDerivativeGroupQuadsNV, "computeDerivativeGroupQuads",
     TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV), kFirstFlag},
    {spv::Capability::ComputeDerivativeGroupLinearNV, "computeDerivativeGroupLinear",
     TYPE(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV), kFirstFlag + sizeof(VkBool32)},
    FEATURE(AtomicFloat64AddEXT, TYPE(SHADER_ATOMIC_FLOAT_FEATURES_EXT), VkPhysicalDeviceShaderAtomicFloatFeaturesEXT,
            shaderBufferFloat64AtomicAdd),
    FEATURE(AtomicFloat16AddEXT, TYPE(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),
            VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT, shaderBufferFloat16AtomicAdd),
};

struct WaveFeature {
  spv::Capability capability;
  VkSubgroupFeatureFlags bit;
  std::string_view name;
};

#define WAVE(capability, bit)                                                                                         \
  WaveFeature {                                                                                                       \
    spv::Capability::GroupNonUniform##capability, VK_SUBGROUP_FEATURE_##bit##_BIT, "VK_SUBGROUP_FEATURE_" #bit "_BIT" \
  }

constexpr WaveFeature kWaveFeatures[] = {
    WAVE(Vote, VOTE),
    WAVE(Arithmetic, ARITHMETIC),
    WAVE(Ballot, BALLOT),
    WAVE(Shuffle, SHUFFLE),
    WAVE(ShuffleRelative, SHUFFLE_RELATIVE),
    WAVE(Clustered, CLUSTERED),
    WAVE(Quad, QUAD),
};

constexpr size_t kHeaderWords = 5;

}  // namespace

Features::Features(const Api& api, VkPhysicalDevice device) {
  VkPhysicalDeviceSubgroupProperties wave{.sType = TYPE(SUBGROUP_PROPERTIES)};
  VkPhysicalDeviceProperties2 properties{.sType = TYPE(PROPERTIES_2), .pNext = &wave};
  api.vkGetPhysicalDeviceProperties2(device, &properties);
  waveOperations_ = wave.supportedOperations;

  Block& head = blocks_[TYPE(FEATURES_2)] = {.type = TYPE(FEATURES_2)};
  const auto link = [&](uint32_t type) {
    if (type != 0 && !blocks_.contains(type)) head.next = &(blocks_[type] = {.type = type, .next = head.next});
  };
  link(TYPE(VULKAN_1_1_FEATURES));
  link(TYPE(VULKAN_1_2_FEATURES));
  if (properties.properties.apiVersion >= VK_API_VERSION_1_3) link(TYPE(VULKAN_1_3_FEATURES));
  for (const auto& offered :
       enumerate<VkExtensionProperties>(api.vkEnumerateDeviceExtensionProperties, device, nullptr)) {
    for (const Extension& extension : kExtensions) {
      if (std::string_view(extension.name) != offered.extensionName) continue;
      extensions_.push_back(extension.name);
      link(extension.featureType);
    }
  }
  api.vkGetPhysicalDeviceFeatures2(device, reinterpret_cast<VkPhysicalDeviceFeatures2*>(&head));
}

bool Features::hasFlag(uint32_t type, size_t offset) const {
  const auto block = blocks_.find(type);
  return block != blocks_.end() && block->second.flags[(offset - kFirstFlag) / sizeof(VkBool32)] == VK_TRUE;
}

bool Features::has(std::string_view feature) const {
  const auto* known = std::ranges::find(kFeatures, feature, &Feature::name);
  return known == std::end(kFeatures) || hasFlag(known->type, known->offset);
}

std::string_view Features::missingForCapability(spv::Capability capability) const {
  for (const Feature& feature : kFeatures) {
    if (feature.capability == capability && !hasFlag(feature.type, feature.offset)) return feature.name;
  }
  for (const WaveFeature& feature : kWaveFeatures) {
    if (feature.capability == capability && (waveOperations_ & feature.bit) == 0) return feature.name;
  }
  return {};
}

std::string_view Features::missingForExtension(std::string_view extension) const {
  const auto* known = std::ranges::find(kExtensions, extension, &Extension::spirvName);
  const bool missing = known != std::end(kExtensions) && std::ranges::count(extensions_, known->name) == 0;
  return missing ? known->name : "";
}

std::string_view Features::missingFor(std::span<const uint32_t> words) const {
  std::string_view missing;
  for (size_t at = kHeaderWords; at < words.size() && missing.empty(); at += words[at] >> spv::WordCountShift) {
    const auto opcode = static_cast<spv::Op>(words[at] & spv::OpCodeMask);
    if (opcode == spv::Op::OpCapability) {
      missing = missingForCapability(static_cast<spv::Capability>(words[at + 1]));
    } else if (opcode == spv::Op::OpExtension) {
      missing = missingForExtension(reinterpret_cast<const char*>(&words[at + 1]));
    } else {
      break;
    }
  }
  return missing;
}

}  // namespace shadeport::run::vulkan
