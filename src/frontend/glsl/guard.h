#pragma once

#include <optional>
#include <string_view>

#include "frontend/glsl/tokens.h"

// glslang has no limits of its own: macros and nesting make it run for hours, or off the end of its stack.
namespace shadeport::frontend {

/// Throws CompileError if the code is too deep, or its types or constants too large.
void checkGlslLimits(Tokens tokens, uint32_t controlDepth);

/// Where a function first calls another.
std::optional<Location> findGlslCall(Tokens tokens, std::string_view caller, std::string_view callee);

}  // namespace shadeport::frontend
