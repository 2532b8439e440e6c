#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "shadeport/options.h"

namespace shadeport {

/// A member of a buffer. The layout is the same on every target.
struct Member {
  std::string name;
  std::string type;  ///< Without array dimensions: "uint", "float3", "float4x3" (columns x rows), or a struct's name.
  uint32_t offset = 0;
  uint32_t size = 0;                   ///< Zero for a runtime array.
  std::vector<uint32_t> arraySizes;    ///< Outermost first; zero for a runtime array.
  std::vector<uint32_t> arrayStrides;  ///< One for each size.
  uint32_t matrixStride = 0;
  bool rowMajor = false;
  std::vector<Member> members;
};

enum class ResourceKind {
  StorageBuffer,
  UniformBuffer,
  SampledImage,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  Sampler,
  CombinedImageSampler,
};

enum class Access { Read, Write, ReadWrite };

struct ImageInfo {
  std::string dimension;  ///< "1d", "2d", "3d", "cube" or "buffer".
  bool arrayed = false;
  bool multisampled = false;
  std::string sampledType;  ///< "float", "int", "uint" and so on.
  std::string format;       ///< GLSL's spelling, such as "rgba32f"; empty when unknown.
};

struct Resource {
  std::string name;
  ResourceKind kind = ResourceKind::StorageBuffer;
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t count = 1;  ///< Descriptors in the binding; zero for an unbounded array.
  Access access = Access::Read;
  Slot slot;
  uint32_t size = 0;  ///< Bytes, not counting a runtime array.
  std::vector<Member> members;
  std::optional<ImageInfo> image;
  std::optional<uint32_t> structureStride;  ///< HLSL: set for a structured buffer, absent for a raw one.
  std::string counterOf;                    ///< The append, consume or counted buffer whose counter this is.
};

struct PushConstants {
  std::string name;
  uint32_t size = 0;
  std::vector<Member> members;
};

enum class ParameterKind {
  Buffer,
  PushConstants,  ///< By value in CUDA.
  BufferSize,     ///< The bytes in the buffer at `set` and `binding`, as a 32-bit unsigned integer.
  GroupCount,     ///< HLSL: a constant buffer that starts with the dispatch's three 32-bit group counts.
  Texture,        ///< Anything that is sampled or fetched. In CUDA this and the next two are structs: see `members`.
  StorageImage,
  Sampler,
  DescriptorTable,  ///< A buffer with an entry for each element of the descriptor array at `set` and `binding`.
  ArgumentBuffer,   ///< MSL: holds the parameters whose slots are of the kind "id".
  PrintBuffer,      ///< Takes the arguments of debug printf.
  // Tessellation stages that are kernels or vertex functions.
  InputPoints,
  OutputPoints,
  PatchData,
  TessellationFactors,
  DomainCoordinates,
  Vertices,
  WorkCount,  ///< The number of patches or domain points, as a 32-bit unsigned integer.
};

struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const Descriptor&) const = default;
};

/// Something that the host passes to the kernel.
struct Parameter {
  ParameterKind kind = ParameterKind::Buffer;
  std::string name;
  uint32_t set = 0;  ///< For a group count, these two are its place under `Options::vulkanAttributes`.
  uint32_t binding = 0;
  Slot slot;
  uint32_t size = 0;                     ///< The bytes to pass, for all kinds but a buffer.
  uint32_t count = 1;                    ///< The descriptors that it stands for; zero for an unbounded array.
  std::optional<ParameterKind> element;  ///< What each entry of a descriptor table is.
  std::vector<Member> members;           ///< The layout of a parameter that the translation adds.
  bool linearMemory = false;  ///< CUDA: a storage image that must be given as plain memory, not as a surface.
};

struct SpecConstant {
  uint32_t id = 0;
  std::string name;
  std::string type;
  std::variant<bool, int64_t, uint64_t, double> value;
  std::string macro;  ///< Define it to set the constant in text output. Empty where the value is fixed.
  std::optional<uint32_t> functionConstant;  ///< MSL: the index that sets it instead.
};

using AttributeArgument = std::variant<int64_t, double, std::string>;
/// An entry point's attributes by their lower-case names.
using Attributes = std::map<std::string, std::vector<AttributeArgument>>;

/// All that a host needs to dispatch one entry point on one target.
struct Reflection {
  Stage stage = Stage::Compute;
  Target target = Target::Spirv;
  std::string entry;     ///< The name in the source.
  std::string function;  ///< The name in the output.
  std::array<uint32_t, 3> workgroupSize = {1, 1, 1};
  uint32_t sharedMemoryBytes = 0;
  bool usesWaveOperations = false;
  bool allowsFastMath = true;  ///< False when the target's compiler must keep to IEEE rules.
  Attributes attributes;
  std::vector<Resource> resources;  ///< By set, then binding.
  std::optional<PushConstants> pushConstants;
  std::vector<Parameter> parameters;  ///< In the kernel's order; empty for SPIR-V.
  std::vector<SpecConstant> specConstants;
  std::vector<std::string> requiredFeatures;     ///< SPIR-V: Vulkan features that no capability shows.
  std::optional<TargetVersion> requiredVersion;  ///< The lowest that compiles the text output.
  /// The specialisation constant that gives each axis of `workgroupSize`, if one does.
  std::array<std::optional<uint32_t>, 3> workgroupSizeIds;
  std::vector<std::string> printFormats;  ///< The format strings of debug printf, by number.
  std::optional<TessellationInfo> tessellation;
};

/// One JSON object for one reflection, an array for several. Ends in a newline.
SHADEPORT_API std::string toJson(const std::vector<Reflection>& reflections);

}  // namespace shadeport
