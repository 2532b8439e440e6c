#pragma once

#include <string>
#include <vector>

#include "cli/compile_flags.h"

namespace shadeport::cli {

/// Rewrites the flags of dxc, glslc and other compilers as those among `flags`. Throws UsageError, which says what to
/// type, for one that is unknown or means something else here.
std::vector<std::string> inOwnSpelling(const std::vector<std::string>& arguments, const std::vector<Flag>& flags);

}  // namespace shadeport::cli
