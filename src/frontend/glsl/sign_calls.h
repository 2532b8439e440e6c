#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/glsl/tokens.h"
#include "spirv/binary.h"

// glslang folds `abs` and `sign` wrongly for signed integers of 8, 16 and 64 bits: `abs(-5s)` is -5. Its module has no
// trace of such a call, so the source has to be mended.
namespace shadeport::frontend {

/// A call that may have been folded so, or null.
const Token* findDoubtfulSignCall(const Outline& code, spirv::WordSpan module);

/// Gives glslang's log for a text.
using ParseGlsl = std::function<std::string(std::string_view)>;

inline constexpr std::string_view kMacroForMendedCalls = "#define shadeport_abs(x) max(x, -(x))\n";

/// The text with other functions in place of just those calls. It is empty if there are none, and absent if they cannot
/// be mended.
std::optional<std::string> mendSignCalls(std::string_view preprocessed, const ParseGlsl& logOf);

}  // namespace shadeport::frontend
