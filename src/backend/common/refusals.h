#pragma once

#include "backend/common/stages.h"

namespace shadeport::backend {

/// Throws CompileError at the first construct that the back ends do not translate, or that is past a limit.
void checkSupported(const ir::Module& module, const TargetLimits& limits);

/// Throws CompileError if the shader asks for wave sizes that leave out the target's.
void checkWaveSize(const std::vector<int64_t>& requested, const TargetLimits& limits, Location location);

}  // namespace shadeport::backend
