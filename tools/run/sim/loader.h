#pragma once

#include "run/sim/batch.h"
#include "run/sim/scheduler.h"

namespace shadeport::run::sim {

/// Loads a unit's library, which then stays loaded, and finds its launcher and shared variables.
Entry load(const Binary& binary, const Dialect& dialect);

}  // namespace shadeport::run::sim
