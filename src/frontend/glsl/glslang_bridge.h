#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shadeport/options.h"

// The one way into glslang. What is behind it uses nothing else of Shadeport, so that the program can load it late.
namespace shadeport::frontend {

/// Without a name it is a failure, and its text says why. The text must outlive the call.
struct GlslangInclude {
  std::string name;
  std::string_view text;
};

enum class GlslangGoal { Preprocess, Parse, Tree, Module };

struct GlslangRequest {
  std::string name;
  std::string_view source;
  std::string preamble;
  std::string entry;
  Stage stage = Stage::Compute;
  VulkanVersion version = VulkanVersion::V1_2;
  GlslangGoal goal = GlslangGoal::Module;
  std::function<GlslangInclude(const char* name, bool angled, const char* includer, size_t depth)> include;
};

struct GlslangAnswer {
  bool succeeded = false;
  std::string log;
  std::string generatorLog;
  std::vector<uint32_t> words;
  std::string text;  ///< The preprocessed source, or the syntax tree.
};

}  // namespace shadeport::frontend

extern "C" void shadeport_run_glslang(const shadeport::frontend::GlslangRequest& request,
                                      shadeport::frontend::GlslangAnswer& answer);
