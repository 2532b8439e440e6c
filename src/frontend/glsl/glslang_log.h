#pragma once

#include <string>
#include <string_view>

#include "frontend/frontend.h"

// What glslang writes. It pastes file names into its source and its log, so it gets aliases instead of paths.
namespace shadeport::frontend {

inline constexpr std::string_view kAliasPrefix = "shadeport-file-";

std::string aliasOf(FileId file);
/// The file behind an alias, or the one that a `#line` directive named.
FileId fileNamed(SourceFiles& files, std::string_view name);

std::string_view takeLine(std::string_view& text);

/// Throws CompileError if glslang has failed and the log does not say why.
void reportLog(const Input& input, std::string_view log, bool succeeded);

}  // namespace shadeport::frontend
