#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shadeport/options.h"

namespace shadeport::driver {

struct InputKind {
  Language language = Language::Glsl;
  std::optional<Stage> stage;
};

/// From the options, else the file name, else the content. Throws CompileError when there is no single answer.
InputKind classify(const std::string& path, std::string_view content, const Options& options);

}  // namespace shadeport::driver
