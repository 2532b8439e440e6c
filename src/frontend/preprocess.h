#pragma once

#include <string>
#include <vector>

#include "frontend/frontend.h"

namespace shadeport::frontend {

// Each gives text that compiles as the source does, with `#line` directives that lead back to it.
std::string preprocessGlsl(const Input& input);
std::string preprocessHlsl(const Input& input);

/// The predefined macros, then those of the options.
std::vector<Define> hlslMacros(const Input& input);

/// A path as a `#line` directive takes it, in quotes.
inline std::string quotedPath(const std::string& path) {
  std::string text = "\"";
  for (const char c : path) text += c == '\\' ? '/' : c == '"' || c == '\n' || c == '\r' ? '?' : c;
  return text + '"';
}

/// Such as "16.0.0".
std::string glslangVersion();

}  // namespace shadeport::frontend
