#pragma once

#include <span>
#include <vector>

#include "run/runner.h"

namespace shadeport::run {

/// Gives each text output to its target's compiler: `dxc` from the PATH (for DXIL), NVRTC, or the Metal simulator's
/// clang. The status is Ran if it compiles, Failed with the compiler's words if not, and Unavailable without the
/// compiler. Many Metal outputs in one call are far quicker than one at a time.
std::vector<Outcome> checkOutputs(std::span<const Output> outputs);

}  // namespace shadeport::run
