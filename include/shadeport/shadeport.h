#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shadeport/diagnostic.h"
#include "shadeport/options.h"
#include "shadeport/reflection.h"

namespace shadeport {

struct Source {
  std::string path;                    ///< Names the language and anchors relative includes.
  std::optional<std::string> content;  ///< Read from `path` when absent.
};

/// SPIR-V holds all the chosen entry points in one output; the other targets get one output for each.
struct Output {
  Target target = Target::Spirv;
  std::string code;  ///< Text, or the bytes of a SPIR-V binary.
  std::vector<Reflection> reflections;
};

struct Result {
  std::vector<Output> outputs;  ///< In the order of `Options::targets`; empty after an error.
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> dependencies;  ///< The source and every file that it included.
  std::string irDump;

  SHADEPORT_API bool ok() const;
};

/// Reads the source once and translates it to every target. Safe to call from many threads.
SHADEPORT_API Result compile(const Source& source, const Options& options);

/// Runs only the preprocessor of a GLSL or HLSL source. The text is the code of the one output, whose target and
/// reflections mean nothing.
SHADEPORT_API Result preprocess(const Source& source, const Options& options);

/// Whether a file looks, by its name and its words, like a shader of a stage that Shadeport translates. An include
/// file does not.
SHADEPORT_API bool looksLikeShader(const Source& source);

SHADEPORT_API std::string_view version();
/// The libraries that Shadeport was built with, each as "name version".
SHADEPORT_API std::vector<std::string> dependencyVersions();

}  // namespace shadeport
