#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shadeport {

enum class Language { Glsl, Hlsl, Spirv, SpirvAssembly };
enum class Stage { Compute, TessControl, TessEvaluation };
enum class Target { Spirv, SpirvAssembly, Hlsl, Msl, Cuda };

/// The Vulkan version that SPIR-V made from source is written for.
enum class VulkanVersion { V1_1, V1_2, V1_3 };

struct Define {
  std::string name;
  std::string value = "1";
};

/// Adds `amount` to the binding of each HLSL resource in registers of one class.
struct RegisterShift {
  char registerClass = 't';  ///< b, s, t or u.
  uint32_t amount = 0;
  std::optional<uint32_t> space;  ///< Every space when absent.
};

enum class HlslLayout { Direct3D, Vulkan, Scalar };

/// How HLSL input is read.
struct HlslOptions {
  uint32_t version = 2021;
  bool native16BitTypes = false;  ///< `half` and the min16 types have 16 bits instead of 32.
  bool rowMajorByDefault = false;
  HlslLayout layout = HlslLayout::Direct3D;
  std::vector<RegisterShift> shifts;
};

struct Options {
  std::vector<Target> targets = {Target::Spirv};
  std::optional<Language> language;  ///< From the file name when absent.
  std::optional<Stage> stage;        ///< From the file name or the entry point when absent.
  std::vector<std::string> entries;  ///< The input's only entry point when empty.
  bool allEntries = false;
  std::vector<Define> defines;
  std::vector<std::string> includeDirectories;
  std::map<uint32_t, std::string> specConstants;  ///< Values by constant id, such as "7", "2.5" or "true".
  bool optimize = false;
  bool stripDebugInfo = false;  ///< SPIR-V output loses its names and source lines.
  VulkanVersion vulkanVersion = VulkanVersion::V1_2;
  HlslOptions hlsl;
  bool vulkanAttributes = false;    ///< HLSL output carries `[[vk::binding]]` and the like.
  std::vector<std::string> dumpIr;  ///< Passes whose input and output go to `Result::irDump`; "all" names each.
  bool validateIr = false;          ///< Checks the IR after every pass.
};

/// The spelling on the command line and in reflection, such as "spirv-asm".
std::string_view toString(Target target);
/// The spelling in reflection, such as "compute".
std::string_view toString(Stage stage);

}  // namespace shadeport
