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

  bool ok() const;
};

/// Reads the source once and translates it to every target. Safe to call from many threads.
Result compile(const Source& source, const Options& options);

std::string_view version();

}  // namespace shadeport
