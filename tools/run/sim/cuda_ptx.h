#pragma once

#include <string>
#include <string_view>

#include "run/sim/outline.h"

namespace shadeport::run::sim {

/// Replaces each `asm` statement by a call of its instruction in runtime/cuda_ptx.h. `outline` must be that of `code`.
/// Throws a Fault for one that is not a single instruction over its operands.
std::string withoutInlinePtx(std::string_view code, const Outline& outline);

}  // namespace shadeport::run::sim
