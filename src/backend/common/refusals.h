#pragma once

#include "backend/common/stages.h"

namespace shadeport::backend {

/// Throws CompileError at the first construct that the back ends do not translate, or that is past a limit.
void checkSupported(const ir::Module& module, const TargetLimits& limits);

}  // namespace shadeport::backend
