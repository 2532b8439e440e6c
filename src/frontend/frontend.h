#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shadeport/options.h"
#include "shadeport/reflection.h"
#include "support/declared_texel.h"
#include "support/diagnostics.h"
#include "support/source_files.h"

namespace shadeport::frontend {

/// The source is file 0 of `files`.
struct Input {
  SourceFiles& files;
  Diagnostics& diagnostics;
  const Options& options;
  std::optional<Stage> stage;  ///< From the options or the file name.
};

/// SPIR-V with the chosen entry points. Its OpString instructions hold the paths in `Input::files`.
struct Module {
  std::vector<uint32_t> words;
  std::map<std::string, Attributes> attributes;  ///< By entry point.
  std::map<std::string, std::string> counters;   ///< The name of each counter resource, to its buffer's name.
  DeclaredTexels texels;
};

// A front end refuses its input by reporting errors or by throwing CompileError.
Module compileGlsl(const Input& input);
Module compileHlsl(const Input& input);

}  // namespace shadeport::frontend
