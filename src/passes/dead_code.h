#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Removes unused values, variables that are never read, empty branches, and the functions and non-resource globals
/// that no entry point reaches. Resources and stage variables stay: they are the shader's interface.
void removeDeadCode(ir::Module& module);

}  // namespace shadeport::passes
