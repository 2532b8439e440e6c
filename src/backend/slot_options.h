#pragma once

#include <span>

#include "shadeport/options.h"
#include "shadeport/reflection.h"
#include "support/source_files.h"

namespace shadeport::backend {

/// True if the parameter passes the resource itself, and not something about it.
bool standsFor(const Parameter& parameter, const Resource& resource);

/// True if the slots that the two take have one in common.
bool overlap(const Parameter& a, const Parameter& b);

/// Moves the parameters' slots as the shifts and maps for the reflection's target ask. A mapped slot is not shifted.
/// Throws CompileError, at the parameter's location, if one that moved overlaps another.
void applySlotOptions(const Options& options, const Reflection& reflection, std::span<Parameter> parameters,
                      std::span<const Location> locations);

}  // namespace shadeport::backend
