#pragma once

#include <span>

#include "shadeport/options.h"
#include "shadeport/reflection.h"
#include "spirv/binary.h"

namespace shadeport::driver {

/// Applies the slot options for SPIR-V to a module's decorations, and to the reflections of its entry points.
void moveBindings(spirv::Words& words, std::span<Reflection> reflections, const Options& options);

}  // namespace shadeport::driver
