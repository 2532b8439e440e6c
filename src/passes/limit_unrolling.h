#pragma once

#include "ir/module.h"

namespace shadeport::passes {

struct UnrollLimits {
  uint64_t steps;        ///< The most instructions that a loop may become, with its calls inlined.
  bool needsKnownTrips;  ///< The compiler refuses a hint on a loop that it cannot count.
};

/// Drops the hints to unroll that would keep the target's compiler too long. The loops must have their headers.
void limitUnrolling(ir::Module& module, const UnrollLimits& limits);

}  // namespace shadeport::passes
