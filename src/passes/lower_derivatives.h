#pragma once

#include "ir/module.h"

namespace shadeport::passes {

/// Computes each derivative by quad operations, and gives gradients to each sample that has no level. Where the entry
/// point pairs its threads in tiles, they are renumbered so that each tile is a quad. ImageQueryLod stays as it is.
void lowerDerivatives(ir::Module& module);

}  // namespace shadeport::passes
