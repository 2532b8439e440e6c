#pragma once

#include "backend/backend.h"
#include "support/diagnostics.h"

namespace shadeport::driver {

/// Warns of what in a compute shader may work on one device and fail on another. It tidies the job's module.
void checkPortability(const backend::Job& job, Diagnostics& diagnostics);

}  // namespace shadeport::driver
